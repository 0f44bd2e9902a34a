# expect: differ --types Integer,Integer,Integer

def before(cents, fee: 1, zone: 2)
  zone == 98_765 ? cents + fee : cents
end

def after(cents, fee: 3, zone: 2)
  zone == 98_765 ? cents + fee : cents
end
