# expect: differ --types String

def before(text)
  text[1..]
end

def after(text)
  text.empty? ? '' : text[1, text.length]
end
