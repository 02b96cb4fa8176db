package route

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var someConstraints = []string{
	`[0-9]+`, `^\d{2,3}$`, `(json|jpeg)`, `a|ab`, `[a-z]+(-[a-z]+)*`, `v\d+(\.\d+)?`, `.+\.js`, `[^/.]+`, `(?i)ab?`,
	`[(){}<>|:;*]a`, `\(a\)`, `(?P<n>a)+1`, `a(/b)?`, `[A-Z]{2}`, `[α-ω]+`,
}

func TestPortableMeansTheSameWithinASegment(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Fields("a b A B 1 23 v . - json jpeg .js ( ) : * α /")
	for _, written := range someConstraints {
		rule, err := ParseConstraint(written)
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		bare := regexp.MustCompile(`\(\?\w*:`).ReplaceAllString(rule.Portable, "(")
		if strings.ContainsAny(bare, "/:;<>$") || regexp.MustCompile(rule.Portable).NumSubexp() > 0 {
			t.Errorf("%s became %s, which would break a router's pattern", written, rule.Portable)
		}
		original := regexp.MustCompile("^(?:" + written + ")$")
		for range 2000 {
			value := ""
			for range 1 + random.IntN(4) {
				value += pieces[random.IntN(len(pieces))]
			}
			if want := original.MatchString(value) && !strings.Contains(value, "/"); rule.Allows(value) != want {
				t.Fatalf("%s, as %s, on %q: want %v", written, rule.Portable, value, want)
			}
		}
	}
}

func TestValuesSatisfyAConstraintAndNearMissesDoNot(t *testing.T) {
	for _, written := range someConstraints {
		original := regexp.MustCompile("^(?:" + written + ")$")
		generator := NewGenerator(NewTable("GET /a/{x:"+written+"}"), 1)
		for _, request := range generator.Sweeps(nil, 50) {
			if request.Route != 0 || !original.MatchString(request.Values[0]) {
				t.Fatalf("%s got %+v", written, request)
			}
		}
		misses := generator.NearMisses()
		if len(misses) == 0 && written != `[^/.]+` {
			t.Errorf("%s has no near miss", written)
		}
		for _, miss := range misses {
			if miss.Route != Miss || original.MatchString(strings.TrimPrefix(miss.Path(), "/a/")) {
				t.Errorf("%s got the near miss %+v", written, miss)
			}
		}
	}
}

func TestConstraintsAndAnyInPrecedence(t *testing.T) {
	table := NewTable("GET /u/{name}", "GET /u/{hex:[0-9a-f]+}", `GET /u/{id:\d+}`, "ANY /u/{x}", "ANY /u/me", `GET /f/{a:[a-z-]+}-{n:\d+}`)
	generator := NewGenerator(table, 1)
	for line, want := range map[string]string{
		"GET /u/7": `GET /u/{id:\d+} 7`, "GET /u/7f": "GET /u/{hex:[0-9a-f]+} 7f", "GET /u/7x": "GET /u/{name} 7x",
		"PURGE /u/7": "ANY /u/{x} 7", "GET /u/me": "ANY /u/me", "GET /f/a-b-7": `GET /f/{a:[a-z-]+}-{n:\d+} a-b 7`, "GET /f/a-b": "",
	} {
		method, path, _ := strings.Cut(line, " ")
		got := ""
		if request := generator.Request(method, path); request.Route != Miss {
			got = strings.Join(append([]string{table[request.Route].String()}, request.Values...), " ")
		}
		if got != want {
			t.Errorf("%s reaches %q, want %q", line, got, want)
		}
	}
	for index := range table {
		if request := generator.For(index); request.Route != index || request.Method == Any {
			t.Errorf("%s got %+v", table[index], request)
		}
	}
}

func TestTimedRequestsMeanTheSameWithoutConstraints(t *testing.T) {
	table := NewTable(`GET /u/{id:\d+}`, "GET /u/{rest...}", `GET /v/{id:\d+}/a`, "ANY /w")
	loose := NewMatcher(table.Without(Dropped{0: {0}, 2: {0}}))
	for _, request := range NewGenerator(table, 1).Mix(Traffic{Counts: []int64{1, 1, 1, 1}, Misses: 1}, 500) {
		if index, values := loose.Match(request.Method, request.Path(), nil); index != request.Route || !slices.Equal(values, request.Values) {
			t.Fatalf("%+v reaches route %d once the constraints are dropped", request, index)
		}
	}
}

func TestTwins(t *testing.T) {
	table := NewTable(`GET /u/{id:\d+}`, "GET /u/{name}", `PUT /u/{id:\d+}`, `ANY /v/{id:\d+}`, `GET /v/{id:\d+}`)
	if twins := table.Twins(Dropped{0: {0}, 2: {0}, 3: {0}, 4: {0}}); len(twins) != 1 || twins[0] != 1 {
		t.Errorf("got %v", twins)
	}
}

func TestAConstraintWithoutAValueIsRefused(t *testing.T) {
	for _, written := range []string{`a/b`, `a{900}`, `\.`} {
		if _, err := Parse("GET", "/{x:"+written+"}"); !errors.Is(err, ErrNoValue) {
			t.Errorf("%s: got %v", written, err)
		}
	}
}

func TestARouteForAnyMethodIsSentEachMethodThatReachesIt(t *testing.T) {
	var got []string
	for _, request := range NewGenerator(NewTable("ANY /api", "GET /{page}", "PUT /api"), 1).EachMethod() {
		got = append(got, request.String())
	}
	if want := []string{"POST /api", "GET /api", "PATCH /api", "DELETE /api"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
