# expect: same

# @param amounts [Array<Integer>]
def before(amounts)
  total = 0
  amounts.each do |amount|
    next unless amount.positive?

    total += amount
  end
  total
end

# @param amounts [Array<Integer>]
def after(amounts)
  amounts.sum { |amount| amount > 0 ? amount : 0 }
end
