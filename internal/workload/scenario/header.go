package scenario

// HeaderFor gives the headers without which a server may refuse a request of this method.
func HeaderFor(method string) map[string][]string {
	if method == "QUERY" {
		return map[string][]string{"Content-Type": {"text/plain"}}
	}
	return nil
}
