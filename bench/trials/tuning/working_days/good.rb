# frozen_string_literal: true

require 'date'

# Due dates, written as YYYY-MM-DD.
module Legacy
  class << self
    def due(date, count, holidays)
      check(count)
      start = parse(date)
      closed = holidays.map { |holiday| parse(holiday) }
      days = count.negative? ? (start - 1).downto(start - 9999) : (start + (count <=> 0)).upto(start + 9999)
      open = days.lazy.reject { |day| day.saturday? || day.sunday? || closed.include?(day) }
      open.first([count.abs, 1].max).last.iso8601
    end

    def add_months(date, count)
      check(count)
      start = parse(date)
      moved = start >> count
      (start.next_day.day == 1 ? Date.new(moved.year, moved.month, -1) : moved).iso8601
    end

    def week(date)
      parse(date).strftime('%G-W%V')
    end

    private

    def check(count)
      raise ArgumentError, 'count out of range' unless count.between?(-400, 400)
    end

    def parse(text)
      match = /\A(\d{4})-(\d\d)-(\d\d)\z/.match(text) or raise ArgumentError, 'not a date'
      parts = match.captures.map(&:to_i)
      raise RangeError, 'year out of range' unless (1900..2199).cover?(parts.first)
      raise ArgumentError, 'no such day' unless Date.valid_date?(*parts)

      Date.new(*parts)
    end
  end
end
