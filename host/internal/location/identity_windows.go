package location

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// folderID returns what tells a folder from all others wherever it is moved on its disk, or "".
func folderID(dir string) string {
	folder, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer folder.Close()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(folder.Fd()), &info); err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x", info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}
