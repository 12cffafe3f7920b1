package location

import "golang.org/x/sys/windows/registry"

const syncRootManager = `SOFTWARE\Microsoft\Windows\CurrentVersion\Explorer\SyncRootManager`

// registeredRoots returns the folders that clients of the Cloud Files API have registered, such as a library of
// SharePoint. What cannot be read is left out.
func registeredRoots() (roots []string) {
	manager, err := registry.OpenKey(registry.LOCAL_MACHINE, syncRootManager, registry.READ)
	if err != nil {
		return nil
	}
	defer manager.Close()
	clients, _ := manager.ReadSubKeyNames(0)
	for _, client := range clients {
		byUser, err := registry.OpenKey(manager, client+`\UserSyncRoots`, registry.READ)
		if err != nil {
			continue
		}
		users, _ := byUser.ReadValueNames(0)
		for _, user := range users {
			root, _, _ := byUser.GetStringValue(user)
			roots = append(roots, root)
		}
		_ = byUser.Close()
	}
	return roots
}
