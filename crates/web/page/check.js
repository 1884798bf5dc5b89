// Tells a browser that is too old what the page needs. Any browser can run this file.

if (!Array.prototype.findLast || !window.SubmitEvent) {
	document.getElementsByClassName("too-old")[0].removeAttribute("hidden");
}
