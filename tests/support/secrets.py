"""Made-up secrets in the ways that notes hold them. What must be hidden stands between « and »."""

import re

PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEAplainlettersonly\nshortend\n-----END RSA PRIVATE KEY-----"
FORMS = [
    "**Password**: «swordfish»",
    "- **Password:** «tr0ub4dor&3»",
    "**API key:** `«plainlettersonly»`",
    "Password (staging): «swordfish»",
    "Password for the admin user: «swordfish»",
    "The password for staging is `«swordfish»`.",
    "The admin password is «swordfish».",
    "Sign in with password `«swordfish»` first.",
    "Password: «swordfish» for staging",
    "Passphrase: «purple horse battery staple»",
    "Password — «swordfish»",
    "Password:\n```\n«swordfish»\n```",
    "Пароль: «swordfish»",
    "Client secret: «w1nter-m00n»",
    "Token: «a81bc77e02»",
    "Login: admin / «swordfish»",
    "Credentials: `admin` / `«swordfish»`",
    "| Host | User | Password |\n|---|---|---|\n| db | app | «swordfish» |\n| cache | | `«open sesame»` |",
    "Service | **API key**\n--- | ---\nmail | «k3y-of-mail»",
    "| Setting | Value |\n|:--|:--|\n| User | app |\n| DB password | «swordfish» |",
    "DB_PASS=«swordfish»",
    "`export PGPASSWORD=«swordfish»`",
    "SMTP_PWD='«open sesame»'",
    "GITHUB_TOKEN=«plainletters» make release",
    "JWT_SECRET=«plainletters»",
    "STRIPE_KEY=«w1nterm00n42»",
    'db_password = "«swordfish»"',
    '{"apiKey": "«open sesame»"}',
    "  POSTGRES_PASSWORD: «postgres»",
    "Server=db;User Id=sa;Pwd=«swordfish»;Encrypt=true",
    "<password>«swordfish»</password>",
    "Run `mysql -u root -p«swordfish» shop`.",
    "mysqldump -u root \\\n  -p'«open sesame»' shop",
    "curl -u bob:«swordfish» https://shop.test",
    "sshpass -p «swordfish» ssh box",
    "docker login -u bob -p «swordfish»",
    "echo «swordfish» | docker login --password-stdin",
    "redis-cli -h cache -a «swordfish»",
    "deploy --password «swordfish» --fast",
    "CREATE USER app WITH PASSWORD '«swordfish»';",
    "CREATE USER app IDENTIFIED BY '«swordfish»';",
    "machine shop.test login bob password «swordfish»",
    "postgres://app:«p@ss.word»@db/shop",
    "https://shop.test/feed?api_key=«plainletters»&page=2",
    "Authorization: Bearer «abc123.def456»",
    "Mail goes through «SG." + "plainlettersonlyhere.plainlettersonlyhere».",
    f"«{PEM}»\n\nRotate it yearly.",
]


def clear(form):
    return re.sub("[«»]", "", form)


def hidden(form):
    return re.sub("«[^»]*»", "[secret]", form)


def secrets_of(form):
    return [line for secret in re.findall("«([^»]*)»", form) for line in secret.splitlines()]
