// Package credentials finds the identity that calls to Google are made under. It
// looks for nothing until the first call, and keeps tokens in memory only.
package credentials

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/auth"
	detect "cloud.google.com/go/auth/credentials"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	scope      = "https://www.googleapis.com/auth/cloud-platform"
	largestKey = 1 << 20
)

// Finder looks up application default credentials.
type Finder func(*detect.DetectOptions) (*auth.Credentials, error)

// Config says where the identity comes from: Token, else Key, else FindDefault.
type Config struct {
	Token        string
	Key          string // a credentials file, as a path or as its JSON
	FindDefault  Finder // nil for the library's search
	Impersonate  string // a service account that the identity then acts as
	QuotaProject string
	HTTP         *http.Client
}

// identity is a source of tokens and the project that pays for their calls.
type identity struct {
	tokens       auth.TokenProvider
	quotaProject string
}

// Authorizer returns a function that adds the identity's headers to a call.
func Authorizer(config Config) func(context.Context, http.Header) error {
	find := sync.OnceValues(config.identity)
	return func(ctx context.Context, header http.Header) error {
		id, err := find()
		if err != nil {
			return err
		}
		return id.authorize(ctx, header)
	}
}

func (id identity) authorize(ctx context.Context, header http.Header) error {
	token, err := id.tokens.Token(ctx)
	if err != nil {
		// The cause is not wrapped: a 404 from the token service is not the resource's.
		failure := errors.New("cannot get a Google access token: " + err.Error())
		if temporary(err) {
			return &transport.LostError{Call: "the token request", Err: failure, Unsent: true}
		}
		return &diag.Error{Cause: failure, Next: "sign in again, or check the key and the right to impersonate"}
	}
	if strings.ContainsFunc(token.Value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return &diag.Error{Cause: errors.New("the Google access token holds a space or a control character"), Next: "give the token alone"}
	}
	header.Set("Authorization", "Bearer "+token.Value)
	if id.quotaProject != "" {
		header.Set("X-Goog-User-Project", id.quotaProject)
	}
	return nil
}

func temporary(err error) bool {
	refused, ok := errors.AsType[*auth.Error](err)
	if ok && refused.Temporary() {
		return true
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork || errors.Is(err, io.EOF) || errors.Is(err, context.DeadlineExceeded) || transport.Transient(err)
}

func (c Config) identity() (identity, error) {
	id := identity{tokens: fixedToken(strings.TrimSpace(c.Token)), quotaProject: c.QuotaProject}
	if c.Token == "" {
		found, err := c.find()
		if err != nil {
			return identity{}, err
		}
		id.tokens = found
		if id.quotaProject == "" {
			id.quotaProject, _ = found.QuotaProjectID(context.Background()) // most credentials name none
		}
	}
	if c.Impersonate != "" {
		client := &transport.Client{HTTP: c.HTTP, Authorize: id.authorize, Limits: new(transport.Limits)}
		id.tokens = auth.NewCachedTokenProvider(impersonation{client, c.Impersonate}, nil)
		id.quotaProject = c.QuotaProject // the account may have no right to use the one of the person's sign-in
	}
	return id, nil
}

func (c Config) find() (*auth.Credentials, error) {
	// The library's own debug log would print tokens.
	options := &detect.DetectOptions{Scopes: []string{scope}, Client: c.HTTP, Logger: slog.New(slog.DiscardHandler)}
	if c.Key != "" {
		found, err := fromKey(c.Key, options)
		if err != nil {
			return nil, &diag.Error{Field: "credentials", Cause: err,
				Next: "set it, or GOOGLE_CREDENTIALS, to the path or the JSON of a Google credentials file"}
		}
		return found, nil
	}
	if c.FindDefault == nil {
		c.FindDefault = detect.DetectDefault
	}
	found, err := c.FindDefault(options)
	if err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("there are no Google credentials: %w", err),
			Next: "run `gcloud auth application-default login`, set GOOGLE_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN, " +
				"or use --sandbox, which needs no account",
		}
	}
	return found, nil
}

// fromKey never quotes the setting: what looks like a bad path may be a mangled key.
func fromKey(key string, options *detect.DetectOptions) (*auth.Credentials, error) {
	data := []byte(key)
	if !strings.HasPrefix(strings.TrimSpace(key), "{") {
		var err error
		data, err = textfile.Read(key, largestKey)
		if err != nil {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				return nil, fmt.Errorf("the file cannot be read: %w", failure.Err)
			}
			return nil, errors.New("the file is too large, or is not text")
		}
	}
	var file struct{ Type detect.CredType }
	if json.Unmarshal(data, &file) != nil || file.Type == "" {
		return nil, errors.New("it is not a JSON object with a type")
	}
	return detect.NewCredentialsFromJSON(file.Type, data, options)
}

type fixedToken string

func (t fixedToken) Token(context.Context) (*auth.Token, error) {
	return &auth.Token{Value: string(t)}, nil
}

// impersonation makes the one call itself, since the library's package for it
// links gRPC and OpenTelemetry.
type impersonation struct {
	client  *transport.Client
	account string
}

func (i impersonation) Token(ctx context.Context) (*auth.Token, error) {
	reply, err := i.client.Do(ctx, transport.Request{
		Verb: http.MethodPost,
		URL:  "https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/" + url.PathEscape(i.account) + ":generateAccessToken",
		Body: value.Object{"scope": value.List(value.String(scope))}.Value(),
	})
	if err != nil {
		return nil, err
	}
	expiry, err := time.Parse(time.RFC3339, reply.Get("expireTime").Text())
	if err != nil || reply.Get("accessToken").IsZero() {
		return nil, fmt.Errorf("the reply for %s holds no token", i.account)
	}
	return &auth.Token{Value: reply.Get("accessToken").Text(), Expiry: expiry}, nil
}
