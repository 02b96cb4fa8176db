openapi: 3.1.0
info: {title: Shop, version: "1"}
servers:
  - url: https://{region}.shop.example/v2
    variables: {region: {default: eu}}
security: [{login: []}, {token: []}]
paths:
  /health:
    get: {security: [], responses: {"204": {}, "503": {}}}
  /orders:
    get:
      summary: List the orders
      tags: [orders]
      parameters:
        - {name: state, in: query, required: true, schema: {type: array, items: {enum: [paid, open]}}}
        - {name: fields, in: query, required: true, explode: false, schema: {type: array}, example: [id, total]}
        - {name: range, in: query, required: true, style: deepObject, example: {from: 1, to: 9}}
        - {name: page, in: query, schema: {type: integer}}
        - {name: X-Shop, in: header, required: true, examples: {main: {$ref: "#/components/examples/shop"}}}
      responses: {"200": {}, "206": {}, default: {}}
    post:
      tags: [orders]
      requestBody:
        content:
          application/xml: {}
          application/json: {schema: {$ref: "parts/order.yaml"}}
      responses: {"201": {}}
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, minimum: 100}}
    get: {responses: {2XX: {}}}
  /brands/{brand}:
    get:
      security: [{key: []}]
      parameters:
        - {name: brand, in: path, required: true, example: Black & White}
      responses: {"302": {}}
  /login:
    post:
      security: []
      requestBody:
        content:
          application/x-www-form-urlencoded:
            example: {user: ada, password: CANARY-1}
components:
  examples:
    shop: {value: north}
  securitySchemes:
    login: {type: http, scheme: basic}
    token: {type: http, scheme: Bearer}
    key: {type: apiKey, in: query, name: api_key}
