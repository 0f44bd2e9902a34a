"""Two cheap functions, so that the benchmarks measure what is around them."""


def words(text: str) -> list:
    return text.upper().split(" ")


def invoice(order: dict) -> dict:
    lines = [{"sku": item["sku"], "amount": item["price"] * item["count"]} for item in order["items"]]
    return {"to": order["customer"]["name"], "lines": lines, "total": sum(line["amount"] for line in lines)}
