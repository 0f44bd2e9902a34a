# expect: same --types Integer

module Tax
  RATE = 20

  module_function

  def due(cents, rate: RATE, free: 0)
    (cents - free) * rate / 100
  end
end

def before(cents)
  (cents - 50) / 5
end

def after(cents)
  Tax.due(cents, free: 50)
end
