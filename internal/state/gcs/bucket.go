package gcs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
)

const (
	largestReply   = 256 << 20
	requestTimeout = 10 * time.Second
	slowestLink    = 50 << 10 // bytes a second, for the time that a large object may take
	objectFields   = "name,generation,size,timeCreated,metadata"
)

// bucket makes the calls of the JSON API that the store needs, and repeats them
// while their failures are transient.
type bucket struct {
	client         *http.Client
	endpoint, name string
	retryFor       time.Duration // for the pauses between the tries of one call
	reached        atomic.Bool
}

// object is the API's description of an object.
type object struct {
	Name       string            `json:"name"`
	Generation int64             `json:"generation,string,omitempty"`
	Size       int64             `json:"size,string,omitempty"`
	Created    time.Time         `json:"timeCreated,omitzero"`
	Metadata   map[string]string `json:"metadata"`

	age time.Duration // when it was listed, by the server's clock
}

type request struct {
	verb, path  string
	query       url.Values
	contentType string
	body        []byte
	expect      int64 // the size of the reply, if it may be large
}

type reply struct {
	body []byte
	date time.Time
}

func (b *bucket) objects() string { return "/storage/v1/b/" + url.PathEscape(b.name) + "/o" }

func (b *bucket) path(name string) string { return b.objects() + "/" + url.PathEscape(name) }

func ifGeneration(generation int64) url.Values {
	return url.Values{"ifGenerationMatch": {strconv.FormatInt(generation, 10)}}
}

// list returns the objects under a prefix, in the order of their names.
func (b *bucket) list(ctx context.Context, prefix string) ([]object, error) {
	var all []object
	query := url.Values{"prefix": {prefix}, "maxResults": {"1000"}, "fields": {"nextPageToken,items(" + objectFields + ")"}}
	for {
		var page struct {
			Items         []object
			NextPageToken string
		}
		date, err := b.callJSON(ctx, request{verb: http.MethodGet, path: b.objects(), query: query}, &page)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			item.age = date.Sub(item.Created)
			all = append(all, item)
		}
		if page.NextPageToken == "" {
			return all, nil
		}
		query.Set("pageToken", page.NextPageToken)
	}
}

func (b *bucket) describe(ctx context.Context, name string) (found object, err error) {
	_, err = b.callJSON(ctx, request{verb: http.MethodGet, path: b.path(name), query: url.Values{"fields": {objectFields}}}, &found)
	return found, err
}

func (b *bucket) download(ctx context.Context, o object) ([]byte, error) {
	query := url.Values{"alt": {"media"}, "generation": {strconv.FormatInt(o.Generation, 10)}}
	got, err := b.call(ctx, request{verb: http.MethodGet, path: b.path(o.Name), query: query, expect: o.Size})
	return got.body, err
}

// create writes an object if its name is free, and otherwise fails with status 412.
func (b *bucket) create(ctx context.Context, o object, content []byte) (made object, err error) {
	description, err := json.Marshal(o)
	if err != nil {
		return made, err
	}
	var body bytes.Buffer // writing to it cannot fail
	parts := multipart.NewWriter(&body)
	add := func(contentType string, data []byte) {
		part, _ := parts.CreatePart(textproto.MIMEHeader{"Content-Type": {contentType}})
		_, _ = part.Write(data)
	}
	add("application/json", description)
	add("application/gzip", content)
	_ = parts.Close()
	query := ifGeneration(0)
	query.Set("name", o.Name)
	query.Set("uploadType", "multipart")
	query.Set("fields", objectFields)
	_, err = b.callJSON(ctx, request{
		verb: http.MethodPost, path: "/upload" + b.objects(), query: query,
		contentType: "multipart/related; boundary=" + parts.Boundary(), body: body.Bytes(),
	}, &made)
	return made, err
}

func (b *bucket) remove(ctx context.Context, o object) error {
	_, err := b.call(ctx, request{verb: http.MethodDelete, path: b.path(o.Name), query: ifGeneration(o.Generation)})
	if code := statusOf(err); code == http.StatusNotFound || code == http.StatusPreconditionFailed {
		return nil
	}
	return err
}

func (b *bucket) callJSON(ctx context.Context, req request, result any) (time.Time, error) {
	got, err := b.call(ctx, req)
	if err == nil && json.Unmarshal(got.body, result) != nil {
		err = unsureError{fmt.Errorf("the reply to %s %s is not what Cloud Storage sends", req.verb, req.path)}
	}
	return got.date, err
}

func (b *bucket) call(ctx context.Context, req request) (reply, error) {
	var waited time.Duration
	unsure := false // whether any try may have taken effect
	for pause := b.retryFor / 512; ; pause = min(2*pause, b.retryFor/8) {
		got, err := b.send(ctx, req)
		if failed, ok := errors.AsType[*callError](err); ok {
			unsure = unsure || failed.unsure()
			// A wrong address seldom mends itself, so a store that never answered gets little time.
			hopeless := failed.unsent && !b.reached.Load() && waited > time.Second
			if failed.transient && !hopeless && waited < b.retryFor {
				waited += pause
				_ = sleep(ctx, pause-rand.N(pause/4+1)) // the next try reports a cancellation
				continue
			}
		}
		if err != nil && unsure {
			err = unsureError{err}
		}
		return got, err
	}
}

func (b *bucket) send(ctx context.Context, req request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+time.Duration((req.expect+int64(len(req.body)))/slowestLink)*time.Second)
	defer cancel()
	call := req.verb + " " + req.path
	prepared, err := http.NewRequestWithContext(ctx, req.verb, b.endpoint+req.path+"?"+req.query.Encode(), bytes.NewReader(req.body))
	if err != nil {
		return reply{}, fmt.Errorf("%s is not a valid request", call)
	}
	prepared.Header.Set("User-Agent", "purlin")
	if req.body != nil {
		prepared.Header.Set("Content-Type", req.contentType)
	}
	response, err := b.client.Do(prepared)
	if refused, ok := errors.AsType[*diag.Error](err); ok {
		return reply{}, refused // the client has no credentials to send
	} else if err != nil {
		return reply{}, lost(call, err)
	}
	defer response.Body.Close()
	b.reached.Store(true)
	return receive(call, response)
}

func receive(call string, response *http.Response) (reply, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if err != nil {
		return reply{}, lost(call, err)
	}
	if response.StatusCode/100 != 2 {
		return reply{}, refusal(call, response.StatusCode, body)
	}
	date, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		date = time.Now()
	}
	return reply{body, date}, nil
}
