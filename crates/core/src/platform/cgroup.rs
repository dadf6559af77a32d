//! The CPU quota that Linux's control groups, and so containers, put on this process.
//!
//! It assumes the usual mount points, as finding others would take a far longer file.

use crate::hints::branch;

/// It fills its buffer from the start of the file whose path ends in NUL, and gives the length. The check of a `CStr` would take
/// 500 bytes of the library.
pub trait Read: Fn(&[u8], &mut [u8]) -> Option<usize> {}
impl<F: Fn(&[u8], &mut [u8]) -> Option<usize>> Read for F {}

/// How many of the `allowed` CPUs the tightest quota has the whole time of, but at least 1.
pub fn cpus(read: impl Read, mut allowed: usize) -> usize {
    let groups = &mut [0; 2048];
    let lines = &mut contents(&read, &[b"/proc/self/cgroup"], groups);
    while !lines.is_empty() {
        // A line is ID:CONTROLLERS:GROUP, with no controllers in version 2.
        let line = &mut field(lines, b'\n');
        field(line, b':');
        let (controllers, group) = (&mut field(line, b':'), *line);
        let is_version_2 = controllers.is_empty();
        let mut has_quotas = is_version_2 && !group.is_empty();
        while !controllers.is_empty() {
            has_quotas |= field(controllers, b',') == b"cpu";
        }
        let group = group.strip_suffix(b"/").unwrap_or(group);
        // Any group above ours may have the quota. In a container, the one at the mount point may be the only one that is visible.
        for end in 0..group.len() + 1 {
            if has_quotas
                && group.get(end).is_none_or(|&byte| byte == b'/')
                && let Some(quota) = quota(&read, is_version_2, &group[..end])
            {
                allowed = allowed.min(quota);
            }
        }
    }
    allowed
}

/// That of one `group`.
#[inline(always)]
fn quota(read: &impl Read, is_version_2: bool, group: &[u8]) -> Option<usize> {
    let (mount, file): (&[u8], &[u8]) = match is_version_2 {
        true => (b"/sys/fs/cgroup", b"/cpu.max"),
        false => (b"/sys/fs/cgroup/cpu", b"/cpu.cfs_quota_us"),
    };
    let room = &mut [0; 64];
    let mut words = contents(read, &[mount, group, file], room);
    let time = number(&mut words, if is_version_2 { b' ' } else { b'\n' })?;
    if !is_version_2 {
        words = contents(read, &[mount, group, b"/cpu.cfs_period_us"], room);
    }
    usize::try_from(time.checked_div(number(&mut words, b'\n')?)?.max(1)).ok()
}

/// The start of the file whose path has these `parts`. It is empty if that cannot be read.
#[inline(never)]
fn contents<'a>(read: &impl Read, parts: &[&[u8]], room: &'a mut [u8]) -> &'a [u8] {
    let (mut path, mut len) = ([0; 512], 0);
    for part in parts {
        // This keeps the loop from being unrolled.
        branch();
        let Some(slots) = path.get_mut(len..len + part.len()) else { return &[] };
        slots.copy_from_slice(part);
        len += part.len();
    }
    let len = path.get(..=len).and_then(|path| read(path, room));
    len.and_then(|len| room.get(..len)).unwrap_or_default()
}

/// Takes from `text` what lies before the first `separator`, and drops that too.
#[inline(never)]
fn field<'a>(text: &mut &'a [u8], separator: u8) -> &'a [u8] {
    let len = text.iter().position(|&byte| byte == separator).unwrap_or(text.len());
    let field = &text[..len];
    *text = text.get(len + 1..).unwrap_or_default();
    field
}

/// That of the next `field`. Nothing for "max" and "-1", which mean no quota.
#[inline(never)]
fn number(text: &mut &[u8], separator: u8) -> Option<u64> {
    let word = field(text, separator);
    let digit =
        |sum: u64, &byte| sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    word.first().and(word.iter().try_fold(0, digit))
}

#[cfg(test)]
mod tests {
    fn cpus(groups: &str, files: &[(&str, &str)]) -> Option<usize> {
        let read = |path: &[u8], buffer: &mut [u8]| {
            let text = match str::from_utf8(path).unwrap().strip_suffix('\0').unwrap() {
                "/proc/self/cgroup" => groups,
                path => {
                    files
                        .iter()
                        .find(|file| Some(file.0) == path.strip_prefix("/sys/fs/cgroup/"))?
                        .1
                }
            };
            let len = text.len().min(buffer.len());
            buffer[..len].copy_from_slice(&text.as_bytes()[..len]);
            Some(len)
        };
        assert_eq!(super::cpus(read, 1), 1);
        Some(super::cpus(read, usize::MAX)).filter(|&cpus| cpus < usize::MAX)
    }

    #[test]
    fn version_2_takes_the_tightest_group_up_to_the_root() {
        assert_eq!(cpus("0::/\n", &[("cpu.max", "250000 100000\n")]), Some(2));
        assert_eq!(cpus("0::/\n", &[("cpu.max", "50000 100000\n")]), Some(1));
        assert_eq!(cpus("0::/\n", &[("cpu.max", "max 100000\n")]), None);
        let files = [("a/b:c/cpu.max", "800000 100000\n"), ("a/cpu.max", "3000 1000\n")];
        assert_eq!(cpus("0::/a/b:c\n", &files), Some(3));
        assert_eq!(cpus("0::/a/b:c\n", &files[..1]), Some(8));
        assert_eq!(cpus("0::/other\n", &files), None);
    }

    #[test]
    fn version_1_finds_the_cpu_controller() {
        let groups = "5:cpuset:/\n4:cpu,cpuacct:/docker/f00\n0::/\n";
        let period = ("cpu/cpu.cfs_period_us", "100000\n");
        assert_eq!(cpus(groups, &[("cpu/cpu.cfs_quota_us", "400000\n"), period]), Some(4));
        assert_eq!(cpus(groups, &[("cpu/cpu.cfs_quota_us", "-1\n"), period]), None);
        let files = [("cpu/a/cpu.cfs_quota_us", "900"), ("cpu/a/cpu.cfs_period_us", "300")];
        assert_eq!(cpus("\n4:cpuacct,cpu:/a/b/", &files), Some(3));
        assert_eq!(cpus("4:cpu:/a", &files[..1]), None);
        assert_eq!(cpus("5:cpuset:/\n", &[("cpu/cpu.cfs_quota_us", "400000\n"), period]), None);
    }

    #[test]
    fn odd_files_mean_no_quota() {
        for text in ["", "100000", "100000 0", "99999999999999999999999 1", "x y"] {
            assert_eq!(cpus("0::/\n", &[("cpu.max", text)]), None);
        }
        let long = std::format!("0::/{}\n", "a".repeat(3000));
        assert_eq!(cpus(&long, &[("cpu.max", "2 1")]), Some(2));
        assert_eq!(cpus("nonsense", &[("cpu.max", "2 1")]), None);
    }
}
