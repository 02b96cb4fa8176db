#!/bin/sh
set -e
BASE=https://shop.example
export TOKEN=CANARY-1

curl 'https://shop.example/orders?tags\[\]=a&access_token=CANARY-2' \
  -H 'accept: application/json' \
  -H 'if-none-match: "7"' \
  -b 'sid=CANARY-3; theme=dark' \
  --compressed ;
curl "$BASE/orders" \
  -H "Authorization: Bearer $TOKEN" \
  -H 'content-type: application/json' \
  --data-raw $'{"note":"it\'s caf\u00e9\u0021","author":"ada","password":"CANARY-4"}' | jq .
curl -sSL -XDELETE -u CANARY-5:CANARY-6 "$BASE/orders/$ORDER" && curl -I $BASE/health
curl -G $BASE/search --data-urlencode 'q=red lamp' -d page=2
curl $BASE/photos -F 'title="Lamp"' -F 'photo=@lamp.png;type=image/png' -F secret=CANARY-7
curl $BASE/notes -H 'Content-Type: text/markdown' --data-binary @- <<'END'
# Notes on {{lamps}}
END
