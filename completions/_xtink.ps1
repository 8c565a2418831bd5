
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'xtink' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'xtink'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'xtink' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt a file, a folder, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt a file, a part of one, or stdin to stdout')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Change an encrypted file in your editor, or write a new one')
            [CompletionResult]::new('share', 'share', [CompletionResultType]::ParameterValue, 'Encrypt files for someone who has only a web browser')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the files in an archive, a mirror or a vault')
            [CompletionResult]::new('extract', 'extract', [CompletionResultType]::ParameterValue, 'Get files back from an archive, a mirror or a vault')
            [CompletionResult]::new('mount', 'mount', [CompletionResultType]::ParameterValue, 'Show encrypted files as a read-only folder, for any program')
            [CompletionResult]::new('backup', 'backup', [CompletionResultType]::ParameterValue, 'Back up folders to a vault, which keeps every version')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Remove old versions from a vault, and free their space')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play encrypted videos, with no plaintext on disk')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Show files in a browser or a player, at a private URL')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the passphrase or the keys of a file or a vault')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check that files are intact, and write nothing')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Add parity, so that damage can be repaired; needs no key')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Repair damaged files from their parity; needs no key')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Decrypt whatever is left of a damaged file')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show how a file was encrypted; needs no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut an encrypted file into parts; needs no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt the parts of a file, given in any order')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('open', 'open', [CompletionResultType]::ParameterValue, 'Decrypt a file, or unpack an archive')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'xtink;encrypt' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Add 1% to 100% of parity, which repairs damage')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]')
            [CompletionResult]::new('--ok-status', '--ok-status', [CompletionResultType]::ParameterName, 'An exit status of that command that also counts as success (repeatable)')
            [CompletionResult]::new('--segment-size', '--segment-size', [CompletionResultType]::ParameterName, 'The size of the pieces that decrypt alone: a power of two, 1K to 4M [default: 64K]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Encrypt to an age or SSH public key')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'Encrypt to an age or SSH public key')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that each guess at the passphrase will take [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'How many times each guess must go through that memory [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('--stdout', '--stdout', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--rm', '--rm', [CompletionResultType]::ParameterName, 'Remove each input once its output is on disk')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written, replaced and removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each input')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Write text that can be pasted into a message')
            [CompletionResult]::new('--armor', '--armor', [CompletionResultType]::ParameterName, 'Write text that can be pasted into a message')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('--pad', '--pad', [CompletionResultType]::ParameterName, 'Round the size up, so that the file can''t be recognised by its length')
            [CompletionResult]::new('--from-command', '--from-command', [CompletionResultType]::ParameterName, 'Run the command after --, and keep its encrypted output only if it succeeds')
            [CompletionResult]::new('--live', '--live', [CompletionResultType]::ParameterName, 'For a recording: write the output as it comes, and finish it at Ctrl-C')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Pack all the files and folders as one archive, each under its own name')
            [CompletionResult]::new('--update', '--update', [CompletionResultType]::ParameterName, 'Encrypt only what is new or has changed')
            [CompletionResult]::new('--delete', '--delete', [CompletionResultType]::ParameterName, 'With --recursive --update, remove the outputs whose inputs are gone')
            [CompletionResult]::new('--keep-deleted', '--keep-deleted', [CompletionResultType]::ParameterName, 'With --update, keep the outputs whose inputs are gone, and don''t exit with 1 for them')
            [CompletionResult]::new('--keep-going', '--keep-going', [CompletionResultType]::ParameterName, 'Finish an archive even if some files can''t be read or change; list them and exit with 1')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;decrypt' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'Start at this byte; -N counts from the end')
            [CompletionResult]::new('--length', '--length', [CompletionResultType]::ParameterName, 'Stop after this many bytes')
            [CompletionResult]::new('--segments', '--segments', [CompletionResultType]::ParameterName, 'Decrypt these segments in this order, as in 7,2,10-12; 44- runs to the end')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Take each FILE as a part that belongs to this header, in the order given')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('--stdout', '--stdout', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--rm', '--rm', [CompletionResultType]::ParameterName, 'Remove each input once its output is on disk')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written, replaced and removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each input')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;edit' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Save it with this much parity: 1% to 100% [default: as it is]')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'An age or SSH public key that the file is for')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'An age or SSH public key that the file is for')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'A file of public keys that the file is for')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'A file of public keys that the file is for')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that each guess at the passphrase will take [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'How many times each guess must go through that memory [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Save it as text, to paste into a message')
            [CompletionResult]::new('--armor', '--armor', [CompletionResultType]::ParameterName, 'Save it as text, to paste into a message')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('--pad', '--pad', [CompletionResultType]::ParameterName, 'Round the size up, so that the file can''t be recognised by its length')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;share' {
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the page [default: FILE.html]')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the page [default: FILE.html]')
            [CompletionResult]::new('--site', '--site', [CompletionResultType]::ParameterName, 'Write a folder for a web host, of any size')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave what matches out of a site (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing page or site')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing page or site')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;list' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--include', '--include', [CompletionResultType]::ParameterName, 'Only what matches, as in ''*.jpg'' (repeatable)')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'List what has changed since this version')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--versions', '--versions', [CompletionResultType]::ParameterName, 'List a vault''s versions')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Also show each file''s mode, size and time')
            [CompletionResult]::new('--long', '--long', [CompletionResultType]::ParameterName, 'Also show each file''s mode, size and time')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;extract' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--include', '--include', [CompletionResultType]::ParameterName, 'Only what matches, as in ''*.jpg'' (repeatable)')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The folder to write into; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The folder to write into; - is stdout')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'In one member, start at this byte; -N counts from the end')
            [CompletionResult]::new('--length', '--length', [CompletionResultType]::ParameterName, 'In one member, stop after this many bytes')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing files')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing files')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('--same-owner', '--same-owner', [CompletionResultType]::ParameterName, 'Restore owners, set-ID bits and capabilities, which usually takes root')
            [CompletionResult]::new('--no-same-owner', '--no-same-owner', [CompletionResultType]::ParameterName, 'Restore no owners, set-ID bits or capabilities, even as root')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Also write an archive''s members that may be forged')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;mount' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--versions', '--versions', [CompletionResultType]::ParameterName, 'Show all of a vault''s versions')
            [CompletionResult]::new('--background', '--background', [CompletionResultType]::ParameterName, 'Return once it is ready, and keep it mounted')
            [CompletionResult]::new('--allow-other', '--allow-other', [CompletionResultType]::ParameterName, 'Let other users of this machine look inside')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Read zeros where segments are lost, instead of failing there')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;backup' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Add 1% to 100% of parity, which repairs damage')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level from now on')
            [CompletionResult]::new('--name', '--name', [CompletionResultType]::ParameterName, 'What to call that output in the vault')
            [CompletionResult]::new('--ok-status', '--ok-status', [CompletionResultType]::ParameterName, 'Accept this exit status of that command too')
            [CompletionResult]::new('--fingerprint', '--fingerprint', [CompletionResultType]::ParameterName, 'Go on only if the vault has this fingerprint, which `xtink inspect` shows')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches, as in ''*.tmp''')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Take such patterns from a file, one a line')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'With --init, an age or SSH public key that also opens the vault (repeatable)')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'With --init, an age or SSH public key that also opens the vault (repeatable)')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'With --init, a file of such public keys (repeatable)')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'With --init, a file of such public keys (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that each guess at the passphrase will take [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'How many times each guess must go through that memory [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--init', '--init', [CompletionResultType]::ParameterName, 'Make the vault, the first time')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress from now on, as a new vault does')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress from now on, as a new vault does')
            [CompletionResult]::new('--from-command', '--from-command', [CompletionResultType]::ParameterName, 'Also save what the command after -- prints')
            [CompletionResult]::new('--reread', '--reread', [CompletionResultType]::ParameterName, 'Read even the files that seem unchanged')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Go on though it looks like a mistake')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Go on though it looks like a mistake')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would change, and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('--exclude-caches', '--exclude-caches', [CompletionResultType]::ParameterName, 'Leave out what is in tagged cache folders')
            [CompletionResult]::new('--one-file-system', '--one-file-system', [CompletionResultType]::ParameterName, 'Stay on each source''s own file system')
            [CompletionResult]::new('--no-exclude', '--no-exclude', [CompletionResultType]::ParameterName, 'Forget what the last backup left out')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;prune' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'Keep the newest N versions')
            [CompletionResult]::new('--keep-within', '--keep-within', [CompletionResultType]::ParameterName, 'Keep all from the last 12h, 30d, 8w, 6mo or 1y')
            [CompletionResult]::new('--keep-daily', '--keep-daily', [CompletionResultType]::ParameterName, 'Keep each day''s last version, for N days')
            [CompletionResult]::new('--keep-weekly', '--keep-weekly', [CompletionResultType]::ParameterName, 'Keep each week''s last version, for N weeks')
            [CompletionResult]::new('--keep-monthly', '--keep-monthly', [CompletionResultType]::ParameterName, 'Keep each month''s last version, for N months')
            [CompletionResult]::new('--keep-yearly', '--keep-yearly', [CompletionResultType]::ParameterName, 'Keep each year''s last version, for N years')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'Free the space at once, not after a week')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;play' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--player', '--player', [CompletionResultType]::ParameterName, 'The program to run [default: mpv, VLC or ffplay]')
            [CompletionResult]::new('--member', '--member', [CompletionResultType]::ParameterName, 'Play this file or folder in an archive or a vault')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Play a file that is cut short or damaged')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;serve' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--listen', '--listen', [CompletionResultType]::ParameterName, 'The address, or ADDRESS:PORT')
            [CompletionResult]::new('--public-url', '--public-url', [CompletionResultType]::ParameterName, 'The URL by which clients reach this server')
            [CompletionResult]::new('--token-file', '--token-file', [CompletionResultType]::ParameterName, 'Keep the URL the same from run to run')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--open', '--open', [CompletionResultType]::ParameterName, 'Open the first URL''s page in a browser')
            [CompletionResult]::new('--browse', '--browse', [CompletionResultType]::ParameterName, 'Show the files inside an archive')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Play a cut or damaged file, with zeros where segments are lost')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;keygen' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the key [default: stdout]')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the key [default: stdout]')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Print the public half of the key in FILE')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--public', '--public', [CompletionResultType]::ParameterName, 'Make a key pair, so that others can encrypt for you')
            [CompletionResult]::new('--classic', '--classic', [CompletionResultType]::ParameterName, 'With --public: a short key, but not post-quantum')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;rekey' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'Remove one of a vault''s keys (repeatable)')
            [CompletionResult]::new('--new-passphrase-file', '--new-passphrase-file', [CompletionResultType]::ParameterName, 'Take the new passphrase from the first line of a file')
            [CompletionResult]::new('--new-key', '--new-key', [CompletionResultType]::ParameterName, 'A new key file (repeatable)')
            [CompletionResult]::new('--new-recipient', '--new-recipient', [CompletionResultType]::ParameterName, 'A new age or SSH public key (repeatable)')
            [CompletionResult]::new('--new-recipients-file', '--new-recipients-file', [CompletionResultType]::ParameterName, 'A file of new public keys (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that each guess at the passphrase will take [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'How many times each guess must go through that memory [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'Keep the old keys, and add the new ones')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Also drop the keys that you haven''t given')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Also drop the keys that you haven''t given')
            [CompletionResult]::new('--new-passphrase', '--new-passphrase', [CompletionResultType]::ParameterName, 'Ask for a new passphrase')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;verify' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'A vault''s version, by its number or date')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;protect' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'How much parity: 1% to 100% [default: 5%]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Take the parity off')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;repair' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the repaired file here, and not in place')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the repaired file here, and not in place')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'Change nothing; exit with 4 if there is damage')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;recover' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header, or header backup')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;inspect' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--save-header', '--save-header', [CompletionResultType]::ParameterName, 'Write a backup of the header')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;split' {
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The folder for the header and the parts')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The folder for the header and the parts')
            [CompletionResult]::new('--part-size', '--part-size', [CompletionResultType]::ParameterName, 'The largest size of a part')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;join' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header, or header backup')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;completions' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;open' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The file to write, or the folder to write into')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The file to write, or the folder to write into')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'Use a key file instead of a passphrase')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Bind the file to this text, which isn''t stored and is needed again to open it')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory to spend on checking a file''s passphrase [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Don''t wait for the output to reach the disk')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing files')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing files')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;help' {
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt a file, a folder, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt a file, a part of one, or stdin to stdout')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Change an encrypted file in your editor, or write a new one')
            [CompletionResult]::new('share', 'share', [CompletionResultType]::ParameterValue, 'Encrypt files for someone who has only a web browser')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the files in an archive, a mirror or a vault')
            [CompletionResult]::new('extract', 'extract', [CompletionResultType]::ParameterValue, 'Get files back from an archive, a mirror or a vault')
            [CompletionResult]::new('mount', 'mount', [CompletionResultType]::ParameterValue, 'Show encrypted files as a read-only folder, for any program')
            [CompletionResult]::new('backup', 'backup', [CompletionResultType]::ParameterValue, 'Back up folders to a vault, which keeps every version')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Remove old versions from a vault, and free their space')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play encrypted videos, with no plaintext on disk')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Show files in a browser or a player, at a private URL')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the passphrase or the keys of a file or a vault')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check that files are intact, and write nothing')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Add parity, so that damage can be repaired; needs no key')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Repair damaged files from their parity; needs no key')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Decrypt whatever is left of a damaged file')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show how a file was encrypted; needs no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut an encrypted file into parts; needs no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt the parts of a file, given in any order')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('open', 'open', [CompletionResultType]::ParameterValue, 'Decrypt a file, or unpack an archive')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'xtink;help;encrypt' {
            break
        }
        'xtink;help;decrypt' {
            break
        }
        'xtink;help;edit' {
            break
        }
        'xtink;help;share' {
            break
        }
        'xtink;help;list' {
            break
        }
        'xtink;help;extract' {
            break
        }
        'xtink;help;mount' {
            break
        }
        'xtink;help;backup' {
            break
        }
        'xtink;help;prune' {
            break
        }
        'xtink;help;play' {
            break
        }
        'xtink;help;serve' {
            break
        }
        'xtink;help;keygen' {
            break
        }
        'xtink;help;rekey' {
            break
        }
        'xtink;help;verify' {
            break
        }
        'xtink;help;protect' {
            break
        }
        'xtink;help;repair' {
            break
        }
        'xtink;help;recover' {
            break
        }
        'xtink;help;inspect' {
            break
        }
        'xtink;help;split' {
            break
        }
        'xtink;help;join' {
            break
        }
        'xtink;help;completions' {
            break
        }
        'xtink;help;open' {
            break
        }
        'xtink;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
