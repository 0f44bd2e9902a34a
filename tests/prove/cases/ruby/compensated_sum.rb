# expect: differ --types Float,Float,Float --min 0 --max 2000

def before(first, second, third)
  first + second + third
end

def after(first, second, third)
  [first, second, third].sum
end
