# expect: same --types Integer

Split = Struct.new(:whole, :rest)

def before(cents)
  Split.new(cents / 100, cents % 100)
end

def after(cents)
  whole, rest = cents.divmod(100)
  Split.new(Split.new(whole, 0).whole, rest)
end
