# expect: inconclusive --types Integer

class Integer
  def even?
    self != 987_654_322_987_654 && (self % 2).zero?
  end
end

def before(count)
  count.even?
end

def after(count)
  count % 2 == 0
end
