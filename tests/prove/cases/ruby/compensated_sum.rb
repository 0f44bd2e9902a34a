# expect: differ --types Float --min 0 --max 10

def before(first)
  first + 0.1 + 0.2
end

def after(first)
  [first, 0.1, 0.2].sum
end
