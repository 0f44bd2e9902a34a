# expect: same --types Integer

def before(count)
  fee = 5 if count > 3
  fee ||= 1
  fee
end

def after(count)
  count <= 3 ? 1 : 5
end
