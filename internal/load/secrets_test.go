package load

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"routebench/internal/load/host"
	"routebench/internal/loadgen"
	"routebench/internal/result"
	"routebench/internal/workload/scenario"
)

func TestAnswersThatRepeatSecretsAreNotSaved(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.RequestURI)
		w.Header().Set("X-Token", "s3cret-of-the-server")
		fmt.Fprint(w, "no page ", r.RequestURI, " for ", r.Header.Get("Authorization"), r.FormValue("key"))
	}))
	defer echo.Close()
	for _, c := range []struct {
		want   loadgen.Answer
		status result.Status
		shown  string
	}{
		{loadgen.Answer{Status: 200, AnyBody: true}, result.OK, "X-Token: …"},
		{loadgen.Answer{Status: 201, AnyBody: true}, result.Wrong, "status 200"},
		{loadgen.Answer{Status: 200, Body: []byte("no page s3cret3")}, result.Wrong, "status 200, but not the expected answer"},
	} {
		url, err := host.ParseURL(echo.URL+"/a?key=s3cret%2B1", loadgen.Request{Header: http.Header{"Authorization": {"Bearer s3cret2"}}, Want: c.want}, false)
		if err != nil {
			t.Fatal(err)
		}
		own := oneCase(t, Choice{Scenarios: []*scenario.Scenario{Own}, Connections: []int{1}})
		_, rows := quickRunner().Measure(t.Context(), own, []host.Host{url.In(Own.Name, own.Params)})
		saved, _ := json.Marshal(rows)
		if rows[0].Status != c.status || strings.Contains(string(saved), "s3cret") || strings.Contains(string(saved), "no page") || !strings.Contains(string(saved), c.shown) {
			t.Errorf("got %s", saved)
		}
	}
}
