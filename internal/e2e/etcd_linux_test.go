package e2e

import (
	"crypto/rand"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"routebench/internal/proc"
	"routebench/internal/result"
	"routebench/internal/testenv"
)

const leases = `@auth = {{login.response.body.$.token}}
@lease = {{create.response.body.$.ID}}

### login
# @setup
# @refresh 2s
POST /v3/auth/authenticate

{"name": "root", "password": "{{$processEnv PASSWORD}}"}

### create
# @flow lease
POST /v3/lease/grant
Authorization: {{auth}}

{"TTL": 600}

### read
# @flow lease
# @expect-json /ID {{lease}}
# @expect-json /grantedTTL "600"
POST /v3/lease/timetolive
Authorization: {{auth}}

{"ID": "{{lease}}"}

### revoke
# @flow lease
POST /v3/lease/revoke
Authorization: {{auth}}

{"ID": {{lease}}}

### secret
POST /v3/kv/range
Authorization: {{auth}}

{"key": "a2V5"}
`

func freeURL(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return "http://" + listener.Addr().String()
}

func TestLeasesOnAnEtcdWhoseTokensLastFiveSeconds(t *testing.T) {
	needsRuntimes(t)
	testenv.Program(t, "curl")
	user, url := newAuthor(t), freeURL(t)
	user.env = append(user.env, "ETCD="+url, "PASSWORD="+rand.Text())
	user.want("micromamba create --yes --quiet --prefix ./programs --override-channels --channel conda-forge --no-deps etcd=3.4.16", 0)
	user.write("key", rand.Text())
	// A signed token expires however much it is used.
	server, err := proc.Start(proc.Spec{Dir: user.dir, Args: []string{
		filepath.Join(user.dir, "programs", "bin", "etcd"), "--unsafe-no-fsync", "--listen-client-urls", url, "--advertise-client-urls", url,
		"--listen-peer-urls", freeURL(t), "--bcrypt-cost", "4", "--auth-token", "jwt,priv-key=key,sign-method=HS256,ttl=5s",
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	user.want(`post() { curl -fsS --retry 30 --retry-delay 1 --retry-connrefused -d "$2" $ETCD/v3/auth/$1; }
		post user/add '{"name": "root", "password": "'$PASSWORD'"}'; post role/add '{"name": "root"}'
		post user/grant '{"user": "root", "role": "root"}'; post enable {}`, 0)
	user.write("api.http", leases)

	const load = "routebench load --url $ETCD --requests api.http --users 3 -c 16 --rate 100 --timeout 10s --json"
	row := user.want(load+" -d 20s", 0).Document(t).Results[0]
	if flow := row.Load.Flows[0]; row.Status != result.OK || row.Load.Requests.Right != row.Load.Requests.Sent || row.Load.Setups[0].Errors > 0 ||
		flow.Completed < 400 || flow.Completed != flow.Started {
		t.Errorf("%s %s: %+v, %+v", row.Status, row.Reason, row.Load.Requests, flow)
	}
	if left := user.want("curl -fsS -d {} $ETCD/v3/lease/leases", 0, "header").Stdout; strings.Contains(left, `"ID"`) {
		t.Errorf("leases are left: %s", left)
	}

	user.edit("api.http", "# @refresh 2s\n", "")
	row = user.want(load+" -d 7s --max-errors 20%", 0).Document(t).Results[0]
	if row.Load.WrongStatuses[http.StatusUnauthorized] == 0 || row.Load.Setups[0].Sent <= 3 {
		t.Errorf("without @refresh, no token expired or none was renewed: %v, %+v", row.Load.WrongStatuses, row.Load.Setups)
	}
}
