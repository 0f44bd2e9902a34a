# frozen_string_literal: true

# Two cheap functions, so that the benchmarks measure what is around them.
module Subject
  # @param text [String]
  # @return [Array<String>]
  def self.words(text)
    text.upcase.split
  end

  # @param order [Hash]
  # @return [Hash]
  def self.invoice(order)
    lines = order['items'].map { |item| { 'sku' => item['sku'], 'amount' => item['price'] * item['count'] } }
    { 'to' => order['customer']['name'], 'lines' => lines, 'total' => lines.sum { |line| line['amount'] } }
  end
end
