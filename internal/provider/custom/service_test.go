package custom_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
)

// service is the world that the types of these tests change. The tests take turns at it.
var service struct {
	sync.Mutex
	objects map[string]object
	made    int
	calls   []string // "Create TOKEN"
	// before and after, if set, run around the work of each handler, and may fail it.
	before, after func(method string, call *purlin.Call) error
}

type object struct {
	value, token, password string
	ttl                    int64
}

func resetService(t *testing.T) {
	t.Helper()
	service.Lock()
	defer service.Unlock()
	service.objects, service.made, service.calls, service.before, service.after = map[string]object{}, 0, nil, nil, nil
}

func objects() map[string]object {
	service.Lock()
	defer service.Unlock()
	return maps.Clone(service.objects)
}

func tamper(key string, change func(*object)) {
	service.Lock()
	defer service.Unlock()
	o := service.objects[key]
	change(&o)
	service.objects[key] = o
}

// tokensOf returns the token of each call of a method.
func tokensOf(method string) (tokens []string) {
	service.Lock()
	defer service.Unlock()
	for _, call := range service.calls {
		if token, ok := strings.CutPrefix(call, method+" "); ok {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// once has hook, which is service.before or service.after, do something in the next call of a method.
func once(hook *func(string, *purlin.Call) error, method string, do func(*purlin.Call) error) {
	service.Lock()
	defer service.Unlock()
	first := make(chan struct{}, 1)
	first <- struct{}{}
	close(first)
	*hook = func(called string, call *purlin.Call) error {
		if called != method {
			return nil
		}
		if _, isFirst := <-first; !isFirst {
			return nil
		}
		return do(call)
	}
}

func serve(method string, call *purlin.Call, work func() error) error {
	service.Lock()
	service.calls = append(service.calls, method+" "+call.Token())
	before, after := service.before, service.after
	service.Unlock()
	if before != nil {
		if err := before(method, call); err != nil {
			return err
		}
	}
	service.Lock()
	err := work()
	service.Unlock()
	if err == nil && after != nil {
		return after(method, call)
	}
	return err
}

func remove(call *purlin.Call, key string) error {
	return serve("Delete", call, func() error {
		if _, exists := service.objects[key]; !exists {
			return errors.New("404") // as people write it, with no ErrNotFound
		}
		delete(service.objects, key)
		return nil
	})
}

// Record is named by its inputs. The service lowers its value's case, and has a default for its TTL.
type Record struct {
	Zone     string `json:"zone" resource:"id"`
	Name     string `json:"name" resource:"id"`
	Kind     string `json:"kind" resource:"replace"`
	Value    string `json:"value"`
	TTL      int64  `json:"ttl"`
	Logins   []Login
	Length   int64  `json:"length" resource:"output"`
	APIToken string `json:"apiToken" resource:"config,secret,optional"`
	cache    int
}

type Login struct {
	User     string
	Password string `resource:"secret"`
}

var records = purlin.Define[Record]("test:Record", purlin.HoldsNoData())

func (r *Record) key() string { return r.Zone + "/" + r.Name }

func (r *Record) put() error {
	o := object{value: strings.ToLower(r.Value), ttl: r.TTL, password: r.APIToken}
	if o.ttl == 0 {
		o.ttl = 300
	}
	service.objects[r.key()] = o
	return nil
}

func (r *Record) Create(call *purlin.Call) error            { return serve("Create", call, r.put) }
func (r *Record) Update(call *purlin.Call, _ *Record) error { return serve("Update", call, r.put) }
func (r *Record) Delete(call *purlin.Call) error            { return remove(call, r.key()) }

func (r *Record) Read(call *purlin.Call) error {
	return serve("Read", call, func() error {
		o, exists := service.objects[r.key()]
		if !exists {
			return purlin.ErrNotFound
		}
		r.Value, r.TTL, r.Length = o.value, o.ttl, int64(len(o.value))
		return nil
	})
}

// Ticket is named by the service, and has neither Update nor Recover.
type Ticket struct {
	Number int64  `json:"number" resource:"id,output"`
	Title  string `json:"title"`
}

var tickets = purlin.Define[Ticket]("test:Ticket")

func (t *Ticket) Create(call *purlin.Call) error {
	var number int
	err := serve("Create", call, func() error {
		service.made++
		number = service.made
		service.objects[fmt.Sprint(number)] = object{value: t.Title, token: call.Token()}
		return nil
	})
	if !errors.Is(err, purlin.ErrUnsure) {
		t.Number = int64(number)
	}
	return err
}

func (t *Ticket) Read(call *purlin.Call) error {
	return serve("Read", call, func() error {
		o, exists := service.objects[fmt.Sprint(t.Number)]
		if !exists {
			return purlin.ErrNotFound
		}
		t.Title = o.value
		return nil
	})
}

func (t *Ticket) Delete(call *purlin.Call) error { return remove(call, fmt.Sprint(t.Number)) }

// Tagged is a Ticket that can be found by its token.
type Tagged struct{ Ticket }

var tagged = purlin.Define[Tagged]("test:Tagged", purlin.HoldsNoData())

func (t *Tagged) Recover(call *purlin.Call) error {
	for key, o := range objects() {
		if o.token == call.Token() {
			_, err := fmt.Sscan(key, &t.Number)
			return err
		}
	}
	return purlin.ErrNotFound
}

// Grant has a secret output, and an id that repeats its secret input.
type Grant struct {
	URL    string `resource:"id,output"`
	Key    string `resource:"secret"`
	Issued string `resource:"output,secret"`
}

var grants = purlin.Define[Grant]("test:Grant", purlin.ReadTimeout(200*time.Millisecond))

func (g *Grant) Create(call *purlin.Call) error {
	g.URL, g.Issued = "grants/"+g.Key, "issued"
	return serve("Create", call, func() error { return nil })
}

func (g *Grant) Read(call *purlin.Call) error {
	return serve("Read", call, func() error { return nil })
}
func (g *Grant) Delete(*purlin.Call) error { return nil }
