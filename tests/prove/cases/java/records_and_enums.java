// expect: same
class Orders {
  enum Tier {
    BASIC(0), GOLD(15);

    private final int discount;

    Tier(int discount) {
      this.discount = discount;
    }
  }

  record Order(int cents, Tier tier) {
    int saving() {
      return tier.discount;
    }
  }

  private static int half(int amount) {
    return amount / 2;
  }

  private static long half(long amount) {
    return 0;
  }

  Order before(Order order) {
    return new Order(half(order.cents()) - order.saving(), Tier.GOLD);
  }

  Order after(Order order) {
    int cents = order.cents() / 2;
    switch (order.tier()) {
      case GOLD:
        return new Order(cents - 15, order.tier());
      default:
        return new Order(cents, Tier.GOLD);
    }
  }
}
