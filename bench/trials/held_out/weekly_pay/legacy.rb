# frozen_string_literal: true

# Weekly wages. Money is in cents, time in minutes; a week starts on Monday.
module Legacy
  def self.paid_minutes(minutes)
    raise ArgumentError, 'not a day of work' if minutes.negative? || minutes > 1440

    if minutes > 540
      minutes -= 45
    elsif minutes > 360
      minutes -= 30
      minutes = 360 if minutes < 360
    end
    rest = minutes % 6
    rest >= 3 ? minutes + 6 - rest : minutes - rest
  end

  def self.gross(days, rate)
    raise ArgumentError, 'more than a week' if days.length > 7
    raise ArgumentError, 'rate must be positive' if rate <= 0

    plain = 0
    halves = 0
    days.each_with_index do |worked, i|
      minutes = paid_minutes(worked)
      if i == 6
        halves += minutes * 4
      else
        normal = [minutes, 480, 2400 - plain].min
        plain += normal
        halves += (normal * 2) + ((minutes - normal) * 3)
      end
    end
    ((halves * rate) + 60) / 120
  end

  def self.withheld(cents, children)
    raise ArgumentError, 'negative children' if children.negative?

    children = 4 if children > 4
    taxable = cents - 20_000 - (children * 3500)
    return 0 if taxable <= 0

    tax = taxable * 12
    tax += (taxable - 60_000) * 10 if taxable > 60_000
    tax /= 100
    return 0 if tax < 100

    tax += cents / 100 if cents >= 250_000 && children.zero?
    tax
  end
end
