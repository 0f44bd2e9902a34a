# frozen_string_literal: true

# Due dates, written as YYYY-MM-DD.
module Legacy
  def self.due(date, count, holidays)
    raise ArgumentError, 'count out of range' if count.abs > 400

    day = read(date)
    closed = holidays.map { |holiday| read(holiday) }
    day = step(day, 1) while count.zero? && (weekday(day) > 5 || closed.include?(day))
    left = count.abs
    while left.positive?
      day = step(day, count <=> 0)
      left -= 1 if weekday(day) <= 5 && !closed.include?(day)
    end
    write(day)
  end

  # The last day of a month stays the last day.
  def self.add_months(date, count)
    raise ArgumentError, 'count out of range' if count.abs > 400

    y, m, d = read(date)
    d = 31 if d == days_in(y, m)
    y += (m - 1 + count) / 12
    m = ((m - 1 + count) % 12) + 1
    d = days_in(y, m) if d > days_in(y, m)
    write([y, m, d])
  end

  def self.week(date)
    day = read(date)
    day = step(day, 4 <=> weekday(day)) while weekday(day) != 4
    before = day[2] - 1
    (1...day[1]).each { |m| before += days_in(day[0], m) }
    "#{day[0]}-W#{((before / 7) + 1).to_s.rjust(2, '0')}"
  end

  def self.days_in(year, month)
    return 29 if month == 2 && (year % 4).zero? && (year % 100 != 0 || (year % 400).zero?)

    [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1]
  end

  def self.read(text)
    raise ArgumentError, 'not a date' unless text =~ /\A[0-9]{4}-[0-9]{2}-[0-9]{2}\z/

    y, m, d = text.split('-').map(&:to_i)
    raise RangeError, 'year out of range' if y < 1900 || y > 2199
    raise ArgumentError, 'no such day' if m < 1 || m > 12 || d < 1 || d > days_in(y, m)

    [y, m, d]
  end

  def self.write(day)
    day.map { |part| part.to_s.rjust(2, '0') }.join('-')
  end

  def self.step(day, by)
    y, m, d = day
    return [y, m, d + by] if d + by >= 1 && d + by <= days_in(y, m)
    return m == 12 ? [y + 1, 1, 1] : [y, m + 1, 1] if by == 1

    m == 1 ? [y - 1, 12, 31] : [y, m - 1, days_in(y, m - 1)]
  end

  def self.weekday(day)
    y, m, d = day
    y -= 1 if m < 3
    ((y + (y / 4) - (y / 100) + (y / 400) + [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4][m - 1] + d - 1) % 7) + 1
  end

  private_class_method :days_in, :read, :write, :step, :weekday
end
