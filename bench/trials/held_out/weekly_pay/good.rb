# frozen_string_literal: true

# Weekly wages. Money is in cents, time in minutes; a week starts on Monday.
module Legacy
  BANDS = [[0, 60_000, 0.12r], [60_000, nil, 0.22r]].freeze
  private_constant :BANDS

  class << self
    def paid_minutes(minutes)
      insist((0..1440).cover?(minutes), 'not a day of work')
      pause = minutes > 540 ? 45 : (minutes - 360).clamp(0, 30)
      Rational(minutes - pause, 6).round * 6
    end

    def gross(days, rate)
      insist(days.size <= 7, 'more than a week')
      insist(rate.positive?, 'rate must be positive')
      paid = days.map { |minutes| paid_minutes(minutes) }
      (weighted(paid.first(6), paid.fetch(6, 0)) * rate / 60).round
    end

    def withheld(cents, children)
      insist(children >= 0, 'negative children')
      tax = banded(cents - 20_000 - (3500 * [children, 4].min)).floor
      levy = children.zero? && cents >= 250_000 ? cents / 100 : 0
      tax < 100 ? 0 : tax + levy
    end

    private

    def insist(condition, message)
      raise ArgumentError, message unless condition
    end

    def weighted(weekdays, sunday)
      plain = [weekdays.sum { |minutes| [minutes, 480].min }, 2400].min
      plain + ((weekdays.sum - plain) * 1.5r) + (sunday * 2)
    end

    def banded(taxable)
      BANDS.sum { |from, to, share| [[taxable, to].compact.min - from, 0].max * share }
    end
  end
end
