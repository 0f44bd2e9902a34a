# expect: same --types Integer,Integer

class Refused < StandardError; end
def before(total, count)
  raise Refused if total.negative?

  total / count
rescue ZeroDivisionError
  0
end

def after(total, count)
  raise Refused, 'Refused' unless total >= 0

  begin
    return 0 if count.zero?
  ensure
    total += 0
  end
  total.div(count)
end
