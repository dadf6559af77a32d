//! The CPU quota that Linux's control groups, and so containers, put on this process.
//!
//! It assumes the usual mount points, as finding others would take a far longer file.

use core::ffi::CStr;

/// The whole CPUs, at least 1, that the tightest quota allows, if there is one. `read` fills its
/// buffer from the start of a file, and gives the length.
pub fn cpus(read: impl Fn(&CStr, &mut [u8]) -> Option<usize>) -> Option<usize> {
    let mut groups = [0; 2048];
    let len = read(c"/proc/self/cgroup", &mut groups)?;
    let numbers = |mount: &[u8], group: &[u8], file: &[u8]| {
        let (mut path, mut text, mut len) = ([0; 512], [0; 64], 0);
        for part in [mount, group, file] {
            path.get_mut(len..len + part.len())?.copy_from_slice(part);
            len += part.len();
        }
        let len = read(CStr::from_bytes_until_nul(&path).ok()?, &mut text)?;
        let mut words = text[..len].split(u8::is_ascii_whitespace).map(number);
        Some((words.next()??, words.next().flatten()))
    };
    let quota = |controllers: &[u8], group: &[u8]| {
        let (time, period) = if controllers.is_empty() {
            numbers(b"/sys/fs/cgroup", group, b"/cpu.max")?
        } else if controllers.split(|&byte| byte == b',').any(|name| name == b"cpu") {
            let first =
                |file: &[u8]| numbers(b"/sys/fs/cgroup/cpu", group, file).map(|(first, _)| first);
            (first(b"/cpu.cfs_quota_us")?, first(b"/cpu.cfs_period_us"))
        } else {
            return None;
        };
        usize::try_from(time.checked_div(period?)?.max(1)).ok()
    };
    // A line is ID:CONTROLLERS:GROUP, with no controllers in version 2. Any group above ours may have
    // the quota. In a container, the group at the mount point may be the only one that is visible.
    let tightest = |line: &[u8]| {
        let mut fields = line.splitn(3, |&byte| byte == b':').skip(1);
        let (controllers, group) = (fields.next()?, fields.next()?);
        let group = group.strip_suffix(b"/").unwrap_or(group);
        let ends = (0..=group.len()).filter(|&end| group.get(end).is_none_or(|&byte| byte == b'/'));
        least(ends.filter_map(|end| quota(controllers, &group[..end])))
    };
    least(groups[..len].split(|&byte| byte == b'\n').filter_map(tightest))
}

/// As `Iterator::min`, which would have a second copy of the iterator's code for the first item.
fn least(quotas: impl Iterator<Item = usize>) -> Option<usize> {
    quotas.fold(None, |least, quota| Some(quota.min(least.unwrap_or(quota))))
}

/// Nothing for "max" and "-1", which mean no quota.
#[inline(never)]
fn number(word: &[u8]) -> Option<u64> {
    let digit =
        |sum: u64, &byte| sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    word.first().and(word.iter().try_fold(0, digit))
}

#[cfg(test)]
mod tests {
    fn cpus(groups: &str, files: &[(&str, &str)]) -> Option<usize> {
        super::cpus(|path, buffer| {
            let text = match path.to_str().unwrap() {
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
        })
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
