//go:build unix

package access

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

func TestGrantsOfARelease(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	stored := os.DirFS("../../../testdata/stored/statuses/trust")
	testenv.Must(t, os.CopyFS(filepath.Join(config, "anole/trust"), stored))
	trust := &Trust{home: location.Folder("/srv/kb/.anole")}
	another := &Trust{home: location.Folder("/srv/copy/.anole")}
	for _, claim := range []Claim{
		ProgramClaim([]string{"/srv/kb/plugin.sh"}, "0f29979fed3348013738f533"),
		ProcessClaim(sdk.KindChunker, "structure"),
		SettingClaim(sdk.KindCaptioner, "openai", "model", "llava"),
		trust.ToRead("/srv/outside"),
	} {
		claim.description = "in other words"
		if !trust.Has(claim) || another.Has(claim) {
			t.Errorf("%q is trusted: %v, and for another database: %v",
				claim.key, trust.Has(claim), another.Has(claim))
		}
	}
}
