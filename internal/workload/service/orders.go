package service

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// orderCount gives over 100 KB of JSON, more than a processor learns by heart.
const orderCount = 128

var (
	currencies = strings.Fields("EUR USD GBP JPY CHF BRL")
	givenNames = strings.Fields("Ada Björn Chen Dara Emeka Inés Noor Omar Priya Zoë")
	surnames   = strings.Fields("Abara Costa Dvořák Haddad Ito Kowalski Marsh Nguyen O'Neill Rao")
	noteWords  = strings.Fields(`please leave it at the back door ring twice after noon fragile gift "urgent" thanks`)
)

// purchase is an order with the rest of its request.
type purchase struct {
	scenario.Order
	shop, currency, id string
}

func newPurchases(seed uint64) []purchase {
	random := rand.New(rand.NewPCG(seed, 0x6f72646572))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	purchases := make([]purchase, orderCount)
	for i := range purchases {
		p := &purchases[i]
		p.shop, p.currency, p.id = fmt.Sprint("s", 1+random.IntN(9999)), pick(currencies), fmt.Sprintf("%016x", random.Uint64())
		p.Customer, p.Note = pick(givenNames)+" "+pick(surnames), pick(noteWords)
		for range 8 + random.IntN(16) {
			p.Note += " " + pick(noteWords)
		}
		for range 16 + random.IntN(7) {
			sku := fmt.Sprintf("%c%c-%05d", 'A'+random.IntN(26), 'A'+random.IntN(26), random.IntN(100_000))
			p.Lines = append(p.Lines, scenario.OrderLine{SKU: sku, Quantity: 1 + random.IntN(12), Price: 1 + random.IntN(50_000)})
		}
	}
	return purchases
}

// Orders are the service's requests under load.
func Orders(seed uint64) (exchanges []Exchange) {
	for _, p := range newPurchases(seed) {
		exchanges = append(exchanges, p.placed())
	}
	return exchanges
}

func (p purchase) placed() Exchange {
	receipt := scenario.ReceiptFor(&p.Order, p.shop, p.currency)
	header := authorized(p.id)
	header.Set("Content-Type", scenario.JSONType)
	return Exchange{
		Message: wire.Message{
			Method: http.MethodPost, Target: fmt.Sprintf("%s/shops/%s/orders?currency=%s", scenario.APIPrefix, p.shop, p.currency),
			Header: header, Body: encode(p.Order), Trail: []wire.Step{wire.OrderStep(receipt)},
		},
		Want:  Want{Status: http.StatusCreated, Body: encode(receipt), Match: SameJSON, CopiesID: true},
		Cause: "answers an order wrongly",
	}
}

func authorized(id string) http.Header {
	return http.Header{"Authorization": {scenario.Authorization}, scenario.RequestIDHeader: {id}}
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // strings and integers cannot fail to encode
	return text
}
