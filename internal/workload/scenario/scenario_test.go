package scenario

import "testing"

// Servers in other languages are written from these answers, as the manual gives them.
func TestAnswersAreTheDocumentedOnes(t *testing.T) {
	for _, c := range []struct {
		scenario *Scenario
		values   []string
		want     string
	}{
		{Hello, nil, "Hello World"},
		{Delay, nil, "Hello World"},
		{JSON, []string{"Ana"}, `{"message":"Olá Ana!!!"}`},
		{API, []string{"7", "a/b"}, "3 7 a/b"},
	} {
		if got := string(c.scenario.Answer(3, c.values)); got != c.want {
			t.Errorf("%s answers %q, want %q", c.scenario.Name, got, c.want)
		}
	}
	if string(Compute("Ana")) == string(Compute("Ann")) {
		t.Error("the cpu scenario's answer does not depend on the name")
	}
}
