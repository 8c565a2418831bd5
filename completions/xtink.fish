# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_xtink_global_optspecs
    string join \n j/threads= connections= no-sync q/quiet h/help V/version
end

function __fish_xtink_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_xtink_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_xtink_using_subcommand
    set -l cmd (__fish_xtink_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c xtink -n "__fish_xtink_needs_command" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_needs_command" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_needs_command" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_needs_command" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_needs_command" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_needs_command" -s V -l version -d 'Print version'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "encrypt" -d 'Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "decrypt" -d 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "edit" -d 'Change an encrypted file in your editor, or write a new one'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "list" -d 'List what is in an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "extract" -d 'Restore all or part of an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "mount" -d 'Show the plaintext as a read-only folder, for any program'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "backup" -d 'Add a version of a folder to a vault, storing only what has changed'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "prune" -d 'Remove old versions from a vault, and free their space'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "play" -d 'Play encrypted videos, with no plaintext on disk'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "serve" -d 'Serve the plaintext at private URLs, for browsers and players'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "keygen" -d 'Make a key file, or a key pair'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "rekey" -d 'Change the keys that open a file, without encrypting it again'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "verify" -d 'Check every tag and list the damage, writing no plaintext'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "protect" -d 'Add parity to encrypted files, change it or remove it, with no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "repair" -d 'Mend files from their parity, with no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "recover" -d 'Save every authentic segment of damaged files or parts'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "inspect" -d 'Show what a header says, with no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "split" -d 'Cut a file into a header and parts, with no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "join" -d 'Decrypt a header and all of its parts, in any order'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s o -l output -d 'Where to write; - is stdout. With several inputs, an existing folder' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l parity -d 'Add parity that mends damage with no key: 1% to 100%' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l level -d 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l ok-status -d 'An exit status of that command that also counts as success (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l segment-size -d 'The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s r -l recipient -d 'Encrypt to an age or SSH public key (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s R -l recipients-file -d 'Encrypt to the public keys in a file (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l kdf-memory -d 'The memory that Argon2 spends on the passphrase [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l kdf-passes -d 'The passes that Argon2 makes over it [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s c -l stdout -d 'Write to stdout, as `-o -` does'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s f -l force -d 'Replace an existing output, though never an input or a key'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l rm -d 'Remove each input once its output is safely on disk. Removing is not erasing'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l dry-run -d 'Print what would be written, replaced and removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l json -d 'Print one JSON object for each input'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s a -l armor -d 'Write text that can be pasted into a message'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s z -l compress -d 'Compress with zstd; ranges and single members can still be read'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l pad -d 'Round the size up, so that the file can\'t be recognised by its length'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l from-command -d 'Run the arguments after -- as a command, and seal its output only if it succeeds'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l live -d 'For a recording: name the output from the start, and seal it at Ctrl-C'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l archive -d 'Pack all the files and folders as one archive, each under its own name'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l update -d 'Encrypt only what is new or has changed, by size and time'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l delete -d 'With --recursive --update, remove the outputs whose inputs are gone'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l keep-going -d 'Seal an archive even if some files can\'t be read or change; list them and exit with 1'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s o -l output -d 'Where to write; - is stdout. With several inputs, an existing folder' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l offset -d 'Start at this byte; a negative one counts from the end' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l length -d 'Stop after this many bytes' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l segments -d 'Decrypt these segments in this order, as in 7,2,10-12' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l header -d 'Take each FILE as a part that belongs to this header, in the order given' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s c -l stdout -d 'Write to stdout, as `-o -` does'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s f -l force -d 'Replace an existing output, though never an input or a key'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l rm -d 'Remove each input once its output is safely on disk. Removing is not erasing'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l dry-run -d 'Print what would be written, replaced and removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l json -d 'Print one JSON object for each input'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l parity -d 'Save it with this much parity: 1% to 100% [default: as it is]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l level -d 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s r -l recipient -d 'An age or SSH public key that the file is for (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s R -l recipients-file -d 'A file of public keys that the file is for (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l kdf-memory -d 'The memory that Argon2 spends on the passphrase [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l kdf-passes -d 'The passes that Argon2 makes over it [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s a -l armor -d 'Save it as text that can be pasted into a message [default: as it is]'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s z -l compress -d 'Compress with zstd; ranges and single members can still be read'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l pad -d 'Round the size up, so that the file can\'t be recognised by its length'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l include -d 'Only the members that match, as in \'*.jpg\' or 2024/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l exclude -d 'Leave out the members that match (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand list" -l versions -d 'List a vault\'s versions: number, time, host, size, files added, changed and removed, and ID'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s l -l long -d 'Also show each member\'s mode, size and time'
complete -c xtink -n "__fish_xtink_using_subcommand list" -l json -d 'Print one JSON object for each member'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l include -d 'Only the members that match, as in \'*.jpg\' or 2024/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l exclude -d 'Leave out the members that match (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s o -l output -d 'The folder to write into, made if it is missing; - writes the files\' bytes to stdout' -r -f -a "(__fish_complete_directories)"
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s f -l force -d 'Replace existing files, though never the archive or a key'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l dry-run -d 'Print what would be written and replaced, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l same-owner -d 'Give each member its stored owner and group, which usually takes root'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l versions -d 'Show all of a vault\'s versions, each in a folder named by its number and date'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l background -d 'Return once the folder is ready, and keep it mounted in the background'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l allow-other -d 'Let other users of this machine look inside'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l salvage -d 'Read zeros where segments are lost, instead of failing there'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l parity -d 'Add parity that mends damage with no key: 1% to 100%' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l level -d 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l exclude -d 'Leave out the paths that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s r -l recipient -d 'With --init, an age or SSH public key that also opens the vault (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s R -l recipients-file -d 'With --init, a file of such public keys (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l kdf-memory -d 'The memory that Argon2 spends on the passphrase [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l kdf-passes -d 'The passes that Argon2 makes over it [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l init -d 'Make the vault, which remembers its keys, --parity and -z'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s z -l compress -d 'Compress with zstd'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s f -l force -d 'Go on though the folder is empty, or lacks what another machine has backed up'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l dry-run -d 'Print what would be added, changed and removed, and write nothing'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-last -d 'The newest N' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-within -d 'Those that are no older than this: 12h, 30d, 8w, 6mo, 1y' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-daily -d 'The last of each day, for the latest N days that have any' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-monthly -d 'The last of each month, for the latest N months that have any' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l now -d 'Free the space at once, not after a week. Only for a vault that one machine writes'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l dry-run -d 'Print the versions that would be removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l player -d 'The program to run [default: mpv, VLC or ffplay]' -r -f -a "(__fish_complete_command)"
complete -c xtink -n "__fish_xtink_using_subcommand play" -l member -d 'Play this member, or folder of members, from an archive or a vault (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand play" -l salvage -d 'Play a cut or damaged file, with zeros where segments are lost'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l listen -d 'The address to listen on, with or without a port' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l token-file -d 'Keep the URL\'s secret in this file, so that it stays the same; made if it is missing' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l open -d 'Open the first URL\'s page in a browser: the one that BROWSER names, or else the system\'s'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l browse -d 'Serve an archive\'s members, with a page for each folder'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l salvage -d 'Play a cut or damaged file, with zeros where segments are lost'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s o -l output -d 'Where to write the key [default: stdout]' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s y -d 'Print the public key of each identity or SSH key in FILE; without FILE, in stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s f -l force -d 'Replace an existing file, unless it holds a key'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l public -d 'Make a post-quantum age identity, and print its public key on stderr'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l classic -d 'With --public, make a short X25519 pair, which isn\'t post-quantum'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l drop -d 'Remove a vault\'s way in, by the ID that `xtink inspect` shows (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-passphrase-file -d 'Take the new passphrase from the first line of a file' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-key -d 'A new key file (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-recipient -d 'A new age or SSH public key (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-recipients-file -d 'A file of new public keys (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l kdf-memory -d 'The memory that Argon2 spends on the passphrase [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l kdf-passes -d 'The passes that Argon2 makes over it [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l keep -d 'Keep the keys that the file has, and add the new ones'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-passphrase -d 'Ask for a new passphrase; the default when no new key is named'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l at -d 'In a vault, the version with this number or ID, or the newest by this date or time' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l parity -d 'How much parity: 1% to 100% [default: 5%]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l remove -d 'Take the parity off, which gives a file that the first release reads'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s o -l output -d 'Write the mended file here rather than in its place. With several inputs, a folder' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l check -d 'Change nothing, and exit with 4 if there is damage'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s o -l output -d 'Where to write the plaintext; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l header -d 'Use this header or header backup, rather than one among the inputs' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l json -d 'Print the gaps as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l save-header -d 'Write a backup of the header' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s f -l force -d 'Replace an existing backup'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand split" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand split" -s o -l output -d 'The folder for the header and the parts; made if it is missing' -r -f -a "(__fish_complete_directories)"
complete -c xtink -n "__fish_xtink_using_subcommand split" -l part-size -d 'Put as many whole records in a part as fit this size [default: one]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand split" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s f -l force -d 'Replace existing parts'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -s o -l output -d 'Where to write the plaintext; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l header -d 'Use this header or header backup, rather than one among the inputs' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -s k -l key -d 'A key file; for opening, also an age identity or an SSH key (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l passphrase-file -d 'Take the passphrase from the first line of a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l context -d 'Associated data: not stored, and needed again to open the file' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l max-kdf-memory -d 'The most memory that a file\'s passphrase may cost [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l no-sync -d 'Skip the flush to disk that otherwise precedes success'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand completions" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "encrypt" -d 'Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "decrypt" -d 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "edit" -d 'Change an encrypted file in your editor, or write a new one'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "list" -d 'List what is in an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "extract" -d 'Restore all or part of an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "mount" -d 'Show the plaintext as a read-only folder, for any program'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "backup" -d 'Add a version of a folder to a vault, storing only what has changed'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "prune" -d 'Remove old versions from a vault, and free their space'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "play" -d 'Play encrypted videos, with no plaintext on disk'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "serve" -d 'Serve the plaintext at private URLs, for browsers and players'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "keygen" -d 'Make a key file, or a key pair'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "rekey" -d 'Change the keys that open a file, without encrypting it again'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "verify" -d 'Check every tag and list the damage, writing no plaintext'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "protect" -d 'Add parity to encrypted files, change it or remove it, with no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "repair" -d 'Mend files from their parity, with no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "recover" -d 'Save every authentic segment of damaged files or parts'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "inspect" -d 'Show what a header says, with no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "split" -d 'Cut a file into a header and parts, with no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "join" -d 'Decrypt a header and all of its parts, in any order'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "completions" -d 'Print the completion script for a shell'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
