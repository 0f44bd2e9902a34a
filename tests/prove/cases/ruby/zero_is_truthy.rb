# expect: differ --types Integer

def before(count)
  count ? 1 : 0
end

def after(count)
  count.zero? ? 0 : 1
end
