# expect: same --types Integer

def before(last)
  total = 0
  1.upto(last) { |number| total += number * 2 }
  total
end

def after(last)
  (1..last).reduce(0) { |total, number| total + number + number }
end
