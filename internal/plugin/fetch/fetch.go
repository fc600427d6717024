// Package fetch downloads plugins and what describes them. It keeps to HTTPS and to a size, and gives up on a server that
// falls silent. It looks up no credentials, and checks no hashes.
package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"
)

const (
	maxSilence   = time.Minute
	maxRedirects = 10
)

// ErrNotFound is the server's answer 404.
var ErrNotFound = errors.New("404 Not Found")

// ErrDenied is the server's answer 403, which some give for a file that is not there.
var ErrDenied = errors.New("403 Forbidden")

// ErrUnauthorized is the server's answer 401.
var ErrUnauthorized = errors.New("401 Unauthorized")

// Client downloads from Origin and from wherever that points.
type Client struct {
	// Origin is the server that the user named. If it is on this machine, so may others be, without TLS.
	Origin *url.URL
	// Header is sent with each request. Its Authorization does not follow a redirect to another domain.
	Header http.Header
}

// Bytes returns a small document, and its address after redirects.
func (c Client) Bytes(ctx context.Context, from *url.URL, limit int64) ([]byte, *url.URL, error) {
	var body bytes.Buffer
	final, err := c.copy(ctx, &body, from, limit)
	return body.Bytes(), final, err
}

// File writes a new file. After an error, a part of it may remain.
func (c Client) File(ctx context.Context, from *url.URL, path string, limit int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = c.copy(ctx, file, from, limit)
	return errors.Join(err, file.Close())
}

func (c Client) copy(ctx context.Context, to io.Writer, from *url.URL, limit int64) (*url.URL, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errors.New("the server sent nothing for a minute")) })
	defer silence.Stop()
	reply, err := c.get(ctx, from)
	if err != nil {
		return nil, describe(from, err)
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		return nil, describe(from, ErrNotFound)
	case http.StatusForbidden:
		return nil, describe(from, ErrDenied)
	case http.StatusUnauthorized:
		return nil, describe(from, ErrUnauthorized)
	default:
		return nil, describe(from, fmt.Errorf("%d %s", reply.StatusCode, http.StatusText(reply.StatusCode)))
	}
	size, err := io.Copy(io.MultiWriter(to, resetOnWrite{silence}), io.LimitReader(reply.Body, limit+1))
	if err != nil {
		return nil, describe(from, fmt.Errorf("the download was cut short: %w", err))
	}
	if size > limit {
		return nil, describe(from, fmt.Errorf("it is over the limit of %d MiB", limit>>20))
	}
	return reply.Request.URL, nil
}

func (c Client) get(ctx context.Context, from *url.URL) (*http.Response, error) {
	if err := c.allow(from); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from.String(), nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.Header)
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errors.New("it redirects without end")
		}
		return c.allow(next.URL)
	}}
	return client.Do(request)
}

func (c Client) allow(address *url.URL) error {
	if address.Scheme == "https" {
		return nil
	}
	if isLoopback(c.Origin) && isLoopback(address) {
		return nil
	}
	return fmt.Errorf("%s://%s is not HTTPS", address.Scheme, address.Host)
}

func isLoopback(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// describe leaves out the user and the query of an address, which may hold a token.
func describe(from *url.URL, err error) error {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	return fmt.Errorf("%s://%s%s: %w", from.Scheme, from.Host, from.EscapedPath(), err)
}

type resetOnWrite struct{ silence *time.Timer }

func (r resetOnWrite) Write(data []byte) (int, error) {
	r.silence.Reset(maxSilence)
	return len(data), nil
}
