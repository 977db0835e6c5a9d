from tests.rules.secrets import hands_and_stock

SECRETS = {"brisca": hands_and_stock}
