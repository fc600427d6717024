package emulator_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

const (
	compute = "/compute.googleapis.com/compute/alpha/projects/acme"
	zone    = compute + "/zones/us-central1-a"
	region  = compute + "/regions/us-central1"
	link    = "https://www.googleapis.com/compute/alpha/projects/acme"
)

// client drives an emulator whose clock moves only when the test says so.
type client struct {
	*emulator.Server
	t      testing.TB
	now    time.Time
	pinned string // the X-Goog-Api-Version to send
}

func start(t testing.TB, opts emulator.Options) *client {
	t.Helper()
	c := &client{t: t, now: time.Now()}
	opts.Now = func() time.Time { return c.now }
	var err error
	if c.Server, err = emulator.New(opts); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

type reply struct {
	t      testing.TB
	call   string
	status int
	header http.Header
	raw    string
	body   tree.Object
}

// send makes a call such as "GET /path". In a body, single quotes stand for double ones.
func (c *client) send(call, body string) reply {
	c.t.Helper()
	verb, path, _ := strings.Cut(call, " ")
	w := httptest.NewRecorder()
	request := httptest.NewRequest(verb, path, strings.NewReader(strings.ReplaceAll(body, "'", `"`)))
	request.Header.Set("X-Goog-Api-Version", c.pinned)
	c.ServeHTTP(w, request)
	r := reply{t: c.t, call: call, status: w.Code, header: w.Header(), raw: w.Body.String()}
	if strings.HasPrefix(r.raw, "{") {
		if err := tree.Decode(w.Body.Bytes(), &r.body); err != nil {
			c.t.Fatalf("%s: %v", call, err)
		}
	}
	return r
}

func (c *client) get(path string) reply {
	c.t.Helper()
	return c.send("GET "+path, "").ok()
}

// poll reads the operation in a reply again.
func (c *client) poll(r reply) reply {
	c.t.Helper()
	if self := r.text("selfLink"); self != "" {
		return c.get(strings.TrimPrefix(self, "https:/"))
	}
	segments := strings.Split(r.call, "/")
	return c.get("/" + segments[1] + "/" + segments[2] + "/" + r.text("name"))
}

// done makes a call whose operation must succeed.
func (c *client) done(call, body string) reply {
	c.t.Helper()
	op := c.poll(c.send(call, body).ok())
	if op.body["error"] != nil || op.body["status"] != "DONE" && op.body["done"] != true {
		c.t.Fatalf("%s: the operation did not succeed: %s", call, op.raw)
	}
	return op
}

func (c *client) names() (names []string) {
	c.t.Helper()
	objects, err := c.Objects()
	if err != nil {
		c.t.Fatal(err)
	}
	for _, o := range objects {
		names = append(names, o.Name[strings.LastIndex(o.Name, "/")+1:])
	}
	return names
}

func (c *client) holds(want string) {
	c.t.Helper()
	if got := strings.Join(c.names(), " "); got != want {
		c.t.Fatalf("the emulator holds %q, want %q", got, want)
	}
}

func (r reply) text(path string) string { return tree.Text(tree.Get(r.body, path)) }

func (r reply) ok() reply {
	r.t.Helper()
	if r.status/100 != 2 {
		r.t.Fatalf("%s: got %d %s", r.call, r.status, r.raw)
	}
	return r
}

func (r reply) refused(status int, mention string) reply {
	r.t.Helper()
	if r.status != status || !strings.Contains(r.raw, mention) {
		r.t.Errorf("%s: got %d %s, want %d with %q", r.call, r.status, r.raw, status, mention)
	}
	return r
}

// has checks the JSON at each path, so "2" and 2 differ. Nil means absent.
func (r reply) has(pathsAndValues ...any) reply {
	r.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		path := fmt.Sprint(pathsAndValues[i])
		got, _ := json.Marshal(tree.Get(r.body, path))
		want, _ := json.Marshal(pathsAndValues[i+1])
		if string(got) != string(want) {
			r.t.Errorf("%s: %s is %s, want %s", r.call, path, got, want)
		}
	}
	return r
}

func reservation(name, more string) string {
	return "{'name':'" + name + "'," + more + "'specificReservation':{'count':2,'instanceProperties':{'machineType':'n2-standard-4'}}}"
}

func instanceTemplate(name, image, network string) string {
	return "{'name':'" + name + "','properties':{'machineType':'n2-standard-4','disks':[{'boot':true,'initializeParams':{'sourceImage':'" +
		image + "'}}],'networkInterfaces':[{'network':'" + network + "'}]}}"
}

const debian = "projects/debian-cloud/global/images/family/debian-12"

func (c *client) addGroup() {
	c.t.Helper()
	c.done("POST "+compute+"/global/instanceTemplates", instanceTemplate("t", debian, "global/networks/default"))
	c.done("POST "+zone+"/instanceGroupManagers", "{'name':'g','instanceTemplate':'"+link+"/global/instanceTemplates/t','targetSize':0}")
}
