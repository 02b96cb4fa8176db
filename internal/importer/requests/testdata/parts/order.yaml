allOf:
  - required: [id, zip]
    properties:
      id: {type: integer, readOnly: true}
      zip: {type: string, example: 1010}
    example: {zip: only a part}
  - required: [code, due, share, packs, lines, parent, pay]
    properties:
      code: {type: string, pattern: '^X{3}-7$'}
      due: {type: [string, "null"], format: date}
      share: {type: number, exclusiveMinimum: 0, maximum: 1}
      packs: {type: integer, exclusiveMinimum: 12, multipleOf: 6}
      lines: {type: array, minItems: 2, items: {type: string, minLength: 6}}
      parent: {$ref: "#"}
      pay: {oneOf: [{type: "null"}, {required: [by], properties: {by: {const: card}}}]}
      gift: {type: boolean, examples: [true]}
      note: {type: string}
