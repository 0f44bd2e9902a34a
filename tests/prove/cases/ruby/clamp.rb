# expect: same --types Integer

LIMITS = (1..99).freeze

def before(count)
  [[count, 1].max, 99].min
end

def after(count)
  count.clamp(LIMITS)
end
