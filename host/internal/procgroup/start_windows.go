package procgroup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Start starts a process in a job that Windows kills when its handle is
// closed: by the returned function, or by the host's death.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	// It starts suspended, or a child that it started before it joined the job would stay outside.
	const flags = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
	if err := wrapBatchFile(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job for the child: %w", err)
	}
	kill = func() { _ = windows.CloseHandle(job) }

	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	if err := join(job, cmd.Process.Pid); err != nil {
		kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("put the child in its job: %w", err)
	}
	return kill, nil
}

// wrapBatchFile makes a command run cmd.exe, if its program is a batch file.
func wrapBatchFile(cmd *exec.Cmd) error {
	program, args := cmd.Path, cmd.Args[1:]
	// Clients' guides put "cmd /c" before npx, which fails in the same way once the file has a path with spaces.
	isShell := strings.EqualFold(filepath.Base(program), "cmd.exe")
	if isShell && len(args) > 1 && strings.EqualFold(args[0], "/c") && filepath.IsAbs(args[1]) {
		program, args = args[1], args[2:]
	}
	if !filepath.IsAbs(program) {
		program, _ = filepath.Abs(filepath.Join(cmd.Dir, program))
	}
	// This adds the extension. A program that it does not find is left for Start to report.
	file, _ := exec.LookPath(program)
	if cmd.Err != nil || !isBatchFile(file) {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return fmt.Errorf("find cmd.exe: %w", err)
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine, err = batchCommandLine(filepath.Clean(file), args)
	return err
}

// resumeProcess serves in place of ResumeThread, because Go does not hand out a child's first thread.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// join puts a suspended process in a job, and lets it run.
func join(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	const rights = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(rights, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	status, _, _ := resumeProcess.Call(uintptr(process))
	if windows.NTStatus(status) != windows.STATUS_SUCCESS {
		return windows.NTStatus(status)
	}
	return nil
}

// StartGuarded is [Start], whose job holds the descendants too.
func StartGuarded(cmd *exec.Cmd) (kill func(), err error) { return Start(cmd) }
