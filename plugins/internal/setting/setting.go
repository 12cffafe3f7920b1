// Package setting reads a plugin's settings when no host may have checked them. The host fills in defaults and checks
// ranges, but a program that calls a plugin's function directly does neither.
package setting

import "github.com/anole/anole/sdk"

// Int returns the value of an integer setting that has a range, or its default if it is absent.
func Int(settings sdk.Settings, s sdk.Setting) (int, error) {
	if _, ok := settings[s.Name]; !ok {
		settings = sdk.Settings{s.Name: s.Default}
	}
	n := settings.Int(s.Name)
	least := int(s.Range[0])
	most := int(s.Range[1])
	if n < least || n > most {
		return 0, sdk.Errorf(sdk.InvalidSettings, "%s is %d; set it between %d and %d", s.Name, n, least, most)
	}
	return n, nil
}
