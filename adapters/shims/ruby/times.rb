# frozen_string_literal: true

module Understudy
  # Times and dates as the ISO 8601 text of a $time.
  module Times
    PATTERN = /\A([+-]?\d+)-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::([\d.]+))?(Z|[+-][\d:]+)?)?\z/.freeze

    class << self
      # @param time [Time]
      # @return [String, nil] nil if its fraction of a second has no end as a decimal
      def text(time)
        fraction = time.subsec
        digits = (0..fraction.denominator.bit_length).find { |count| (10**count) % fraction.denominator == 0 }
        return unless digits

        decimals = ".#{(fraction * (10**digits)).to_i.to_s.rjust(digits, '0')}" if digits > 0
        zone = if time.utc?
                 'Z'
               else
                 time.strftime(time.utc_offset % 60 == 0 ? '%:z' : '%::z')
               end
        "#{time.strftime('%Y-%m-%dT%H:%M:%S')}#{decimals}#{zone}"
      end

      # @param text [String]
      # @return [Time, Date]
      def parse(text)
        match = PATTERN.match(text) or raise ArgumentError, "#{text.inspect} is no ISO 8601 time"
        *fields, second, zone = match.captures
        return date(fields.first(3).map(&:to_i)) unless fields.last

        fields = [*fields.map(&:to_i), second.to_r]
        return Time.local(*fields) unless zone

        zone == 'Z' ? Time.utc(*fields) : localize(Time.new(*fields, zone))
      end

      # The text does not say whether a time was local. One at the local offset most likely was.
      # @param time [Time]
      # @return [Time]
      def localize(time)
        time.getlocal.utc_offset == time.utc_offset ? time.getlocal : time
      end

      # @param moment [DateTime]
      # @return [Time]
      def from_date_time(moment)
        day = moment.gregorian
        Time.new(day.year, day.mon, day.day, day.hour, day.min, day.sec + day.sec_fraction, day.offset * 86_400)
      end

      # @param time [Time]
      # @return [DateTime]
      def to_date_time(time)
        require 'date'
        DateTime.new(time.year, time.mon, time.day, time.hour, time.min, time.sec + time.subsec,
                     Rational(time.utc_offset, 86_400), Date::GREGORIAN).new_start
      end

      private

      # @param fields [Array<Integer>] in the Gregorian calendar, also before 1582
      # @return [Date]
      def date(fields)
        require 'date'
        Date.new(*fields, Date::GREGORIAN).new_start
      end
    end
  end
end
