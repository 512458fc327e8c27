"""What an answer claims. Nothing here reads calls."""
