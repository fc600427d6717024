package locate

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/purlin-iac/purlin/internal/plugin/fetch"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// sums holds a file's hashes. Many releases list SHA-1, which is checked and never pinned.
type sums struct{ sha256, sha1 string }

func sumsOf(file string) (sums, error) {
	content, err := os.Open(file)
	if err != nil {
		return sums{}, err
	}
	defer content.Close()
	return sum(content)
}

func sum(content io.Reader) (sums, error) {
	strong, weak := sha256.New(), sha1.New()
	_, err := io.Copy(io.MultiWriter(strong, weak), content)
	return sums{hex.EncodeToString(strong.Sum(nil)), hex.EncodeToString(weak.Sum(nil))}, err
}

// listedSums returns, by platform, what the release's checksums file says. It is empty if there is no such file.
func listedSums(ctx context.Context, want Request, from source, scratch string) (map[string]string, error) {
	listed := map[string]string{}
	_ = os.Remove(scratch) // left by a run that was killed
	defer os.Remove(scratch)
	err := from.save(ctx, want.Version, "pulumi-"+want.Name+"_"+want.Version+"_checksums.txt", scratch)
	if errors.Is(err, fetch.ErrNotFound) || errors.Is(err, fetch.ErrDenied) {
		return listed, nil
	}
	if err != nil {
		return nil, err
	}
	text, err := textfile.Read(scratch, maxDocument)
	before, after, _ := strings.Cut(archiveName(want, "*"), "*")
	for line := range strings.Lines(string(text)) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if rest, ok := strings.CutPrefix(strings.TrimLeft(name, " *./"), before); ok && strings.HasSuffix(rest, after) {
			listed[strings.TrimSuffix(rest, after)] = strings.ToLower(hash)
		}
	}
	return listed, err
}
