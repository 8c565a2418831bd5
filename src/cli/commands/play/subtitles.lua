-- mpv looks for no subtitles beside a URL, and its playlists can't name any. xtink puts a table
-- before this, from each video's URL to the URLs of its own.
mp.add_hook("on_load", 50, function()
    local files = mp.get_property_native("options/sub-files")
    for _, url in ipairs(subtitles[mp.get_property("path")] or {}) do
        table.insert(files, url)
    end
    mp.set_property_native("file-local-options/sub-files", files)
end)
