package credentials

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"cloud.google.com/go/auth"
	detect "cloud.google.com/go/auth/credentials"
)

// tokenService plays Google's token services. Each token that it gives out spells how
// it was obtained, and it refuses what it cannot verify.
type tokenService struct {
	key   *rsa.PrivateKey
	calls atomic.Int64
}

func (s *tokenService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.calls.Add(1)
	w.Header().Set("Content-Type", "application/json")
	grant := func(token string) {
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, token)
	}
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	account, impersonates := strings.CutSuffix(filepath.Base(r.URL.Path), ":generateAccessToken")
	switch {
	case impersonates && bearer != "" && account != "forbidden@p":
		fmt.Fprintf(w, `{"accessToken":"%s/as/%s","expireTime":"2999-01-01T00:00:00Z"}`, bearer, account)
	case r.FormValue("refresh_token") == "refresh-canary":
		grant("user")
	case r.FormValue("subject_token") == "from-ci":
		grant("federated")
	case s.signed(r.FormValue("assertion")):
		grant("robot")
	default:
		http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
	}
}

func (s *tokenService) signed(jwt string) bool {
	dot := strings.LastIndexByte(jwt, '.')
	signature, err := base64.RawURLEncoding.DecodeString(jwt[dot+1:])
	digest := sha256.Sum256([]byte(jwt[:max(dot, 0)]))
	return err == nil && rsa.VerifyPKCS1v15(&s.key.PublicKey, crypto.SHA256, digest[:], signature) == nil
}

// RoundTrip answers in process, so that no host name is ever dialled.
func (s *tokenService) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestIdentities(t *testing.T) {
	t.Setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "")
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	const tokenURL = "http://127.0.0.1/token"
	robot := fmt.Sprintf(`{"type":"service_account","client_email":"robot@p","token_uri":%q,"private_key":%q}`,
		tokenURL, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	user := func(refresh string) string {
		return fmt.Sprintf(`{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":%q,"quota_project_id":"payer"}`,
			refresh)
	}
	federated := func(more string) string {
		return fmt.Sprintf(`{"type":"external_account","audience":"pool","subject_token_type":"urn:ietf:params:oauth:token-type:jwt",
			"token_url":%q,"credential_source":{"file":%q}%s}`, tokenURL, write(t, "from-ci"), more)
	}
	// These stand in for the library's search, which may ask a metadata address.
	signedIn := func(options *detect.DetectOptions) (*auth.Credentials, error) {
		return detect.NewCredentialsFromJSON(detect.AuthorizedUser, []byte(user("refresh-canary")), options)
	}
	signedOut := func(*detect.DetectOptions) (*auth.Credentials, error) { return nil, errors.New("none found") }

	for name, c := range map[string]struct {
		Config
		token, quota, failure string
	}{
		"an access token":       {Config: Config{Token: "given\n"}, token: "given"},
		"application default":   {Config: Config{FindDefault: signedIn}, token: "user", quota: "payer"},
		"another quota project": {Config: Config{FindDefault: signedIn, QuotaProject: "q"}, token: "user", quota: "q"},
		"a key file":            {Config: Config{Key: write(t, robot)}, token: "robot"},
		"a key file with a BOM": {Config: Config{Key: write(t, "\uFEFF"+robot)}, token: "robot"},
		"a key as text":         {Config: Config{Key: robot}, token: "robot"},
		"workload identity":     {Config: Config{Key: federated("")}, token: "federated"},
		"workload identity, acting": {Config: Config{Key: federated(`,` +
			`"service_account_impersonation_url":"http://127.0.0.1/ci@p:generateAccessToken"`)}, token: "federated/as/ci@p"},
		"impersonation": {Config: Config{Key: robot, Impersonate: "admin@p", QuotaProject: "q"}, token: "robot/as/admin@p",
			quota: "q"},
		"impersonation by a person": {Config: Config{FindDefault: signedIn, Impersonate: "admin@p"}, token: "user/as/admin@p"},

		"no credentials":      {failure: "gcloud auth application-default login"},
		"a revoked sign-in":   {Config: Config{Key: user("revoked-canary")}, failure: "sign in again"},
		"no right to act":     {Config: Config{Key: robot, Impersonate: "forbidden@p"}, failure: "right to impersonate"},
		"a truncated key":     {Config: Config{Key: user("refresh-canary")[:90]}, failure: "not a JSON object"},
		"a token with a line": {Config: Config{Token: "a\r\nX-Other: canary"}, failure: "give the token alone"},
	} {
		t.Run(name, func(t *testing.T) {
			service := &tokenService{key: key}
			c.HTTP = (&http.Client{Transport: service})
			if c.FindDefault == nil {
				c.FindDefault = signedOut
			}
			authorize, header := Authorizer(c.Config), http.Header{}
			err := authorize(context.Background(), header)
			if c.failure != "" {
				if err == nil || !strings.Contains(err.Error(), c.failure) || strings.Contains(err.Error(), "canary") {
					t.Errorf("got %v, want %q and no credential", err, c.failure)
				}
				return
			}
			if token, quota := header.Get("Authorization"), header.Get("X-Goog-User-Project"); err != nil || token != "Bearer "+c.token ||
				quota != c.quota {
				t.Errorf("got %q for %q, %v; want %q for %q", token, quota, err, c.token, c.quota)
			}
			calls := service.calls.Load()
			if err := authorize(context.Background(), header); err != nil || service.calls.Load() != calls {
				t.Errorf("a second call fetched a token again: %v", err)
			}
		})
	}
}
