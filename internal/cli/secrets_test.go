package cli

import (
	"strings"
	"testing"
)

func TestEverySpellingOfAHeaderIsHidden(t *testing.T) {
	for _, line := range []string{"-H Key:s3cret", "-HKey:s3cret=", "-H=Key:s3cret", "-vH Key:s3cret", "-vHKey:s3cret", "-vH=Key:s3cret", "--header=Key:s3cret"} {
		args := hideSecrets(strings.Fields(line + " -d 1s"))
		if got := strings.Join(args, " "); strings.Contains(got, "s3cret") || !strings.HasSuffix(got, "Key: … -d 1s") {
			t.Errorf("%s became %s", line, got)
		}
	}
}
