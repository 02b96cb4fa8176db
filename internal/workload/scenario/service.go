package scenario

import "errors"

// The fixed texts of the service scenario, as docs/service.md gives them.
const (
	RequestIDHeader = "X-Request-Id"
	Authorization   = "Bearer routebench-token"
	Recovered       = "recovered"

	APIPrefix  = "/api/v1"
	PanicPath  = APIPrefix + "/panic"
	HealthPath = "/health"
	// The group's neighbours, which are registered outside it.
	SamePrefixPath    = APIPrefix + "/status"
	SimilarPrefixPath = APIPrefix + "0/status"
)

// ServiceApp is the application of the service scenario.
func ServiceApp() Group {
	api := Group{Prefix: APIPrefix, Middleware: []Middleware{CheckToken}}
	for _, resource := range []string{"customers", "invoices", "products", "refunds", "reviews"} {
		all := APIPrefix + "/" + resource
		for _, line := range []string{"GET " + all, "POST " + all, "GET " + all + "/{id}", "DELETE " + all + "/{id}"} {
			api.Routes = append(api.Routes, Endpoint{Line: line, Text: resource})
		}
	}
	api.Routes = append(api.Routes,
		Endpoint{Line: "GET " + PanicPath, Handler: Panic},
		Endpoint{Line: "POST " + APIPrefix + "/shops/{shop}/orders", Handler: PlaceOrder})
	app := Group{Middleware: []Middleware{Recover, CopyRequestID}, Groups: []Group{api}}
	for _, path := range []string{HealthPath, SamePrefixPath, SimilarPrefixPath} {
		app.Routes = append(app.Routes, Endpoint{Line: "GET " + path, Text: "ok"})
	}
	return app
}

// Order is the body of the service's request. Its binding tags say what Validate
// does, for a framework that reads them.
type Order struct {
	Customer string      `json:"customer" binding:"required"`
	Note     string      `json:"note"`
	Lines    []OrderLine `json:"lines" binding:"min=1,dive"`
}

// OrderLine is one article of an order.
type OrderLine struct {
	SKU      string `json:"sku" binding:"required"`
	Quantity int    `json:"quantity" binding:"min=1,max=100"`
	Price    int    `json:"price" binding:"min=1"`
}

var (
	errIncomplete = errors.New("an order needs a customer and a line")
	errBadLine    = errors.New("a line needs a sku, a quantity from 1 to 100 and a price")
)

// Validate reports a rule that the order breaks.
func (o *Order) Validate() error {
	if o.Customer == "" || len(o.Lines) == 0 {
		return errIncomplete
	}
	for _, line := range o.Lines {
		if line.SKU == "" || line.Quantity < 1 || line.Quantity > 100 || line.Price < 1 {
			return errBadLine
		}
	}
	return nil
}

// Receipt is the answer to an order.
type Receipt struct {
	Shop     string `json:"shop"`
	Currency string `json:"currency"`
	Customer string `json:"customer"`
	Lines    int    `json:"lines"`
	Total    int    `json:"total"`
}

// ReceiptFor totals an order.
func ReceiptFor(order *Order, shop, currency string) Receipt {
	receipt := Receipt{Shop: shop, Currency: currency, Customer: order.Customer, Lines: len(order.Lines)}
	for _, line := range order.Lines {
		receipt.Total += line.Quantity * line.Price
	}
	return receipt
}
