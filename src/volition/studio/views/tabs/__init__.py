"""One module for each tab. They lay out what the other folders of `views` draw."""
